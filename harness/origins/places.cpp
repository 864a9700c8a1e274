#include "origins/places.hpp"

#include <algorithm>

#include "origins/source_text.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {

std::optional<OriginPlace> place_of(const std::optional<RunPoint>& point, Role role) {
  if (!point) return std::nullopt;
  std::vector<CodeAddress> stack = point->stack;
  // The harness reads what the show hook hands it, and that is the hook's doing.
  if (point->hook != Hook::kShow && point->hook != Hook::kSave) {
    const auto is_harness = [](const CodeAddress& frame) {
      return std::string_view(frame.module).substr(frame.module.rfind('/') + 1).starts_with("libsametick.");
    };
    stack.erase(std::ranges::find_if(stack, is_harness), stack.end());
  }
  const std::vector<SourceLocation> frames = users_lines(stack);
  if (frames.empty()) return std::nullopt;
  // An earlier match does not say when its frame hook is inside a tick, and nearly all its writes are.
  const bool is_in_tick =
      point->hook == Hook::kTick || (point->hook == Hook::kFrame && point->pass == Pass::kEarlierMatch);
  return OriginPlace{.role = role,
                     .location = frames.front(),
                     .tick = point->tick,
                     .hook = is_in_tick ? Hook::kNone : point->hook,
                     .pass = point->pass};
}

std::optional<OriginPlace> place_of_read(std::optional<RunPoint> point, const std::string& variable) {
  if (point && !point->stack.empty()) correct_moved_load(point->stack.front(), variable);
  return place_of(point, Role::kRead);
}

void add_place(Origin& origin, std::optional<OriginPlace> place) {
  if (!place) return;
  origin.places.insert(std::ranges::upper_bound(origin.places, place->role, {}, &OriginPlace::role),
                       std::move(*place));
}

void add_declaration(Origin& origin, const Declaration& declared) {
  if (declared.file != nullptr) add_place(origin, OriginPlace{Role::kDeclared, declared.location()});
}

bool could_watch(const Search& search, const InspectAnswer& answer) {
  if (answer.cannot_watch.empty()) return true;
  search.note_unread("the lines that write and read it, as there are no watchpoints here (" +
                     answer.cannot_watch + ")");
  return false;
}

}  // namespace sametick::harness
