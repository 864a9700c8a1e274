#include "origins/guilty_variable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "origins/places.hpp"
#include "origins/values.hpp"

namespace sametick::harness {
namespace {

std::string text_of_side(PausedRun& run, const Difference& difference, std::uint64_t address) {
  const Transplant& bytes = difference.transplant;
  const std::uint64_t raw = run.number(address, bytes.size);
  if (difference.type == nullptr) return fmt::format("{:#x}", raw);
  if (bytes.mask == 0) return value_text(run, *difference.type, address);
  return number_text(*difference.type, raw >> std::countr_zero(bytes.mask), std::popcount(bytes.mask));
}

std::vector<MemoryRange> watched_in(PausedRun& run, const Difference& difference, std::uint64_t address) {
  const auto container = difference.type != nullptr ? Container::of(*difference.type) : std::nullopt;
  if (container) return container->words_to_watch(run, address);
  return {{address, difference.transplant.size}};
}

Difference moved_within(Difference difference, std::uint64_t offset, std::uint64_t size) {
  difference.spot.good = difference.transplant.good += offset;
  difference.spot.bad = difference.transplant.bad += offset;
  difference.transplant.size = size;
  return difference;
}

// Shortens the way through a long list to "first->next->next->...->hp".
std::string without_repeats(const std::string& path) {
  std::string shorter;
  std::string_view previous;
  std::size_t repeats = 0;
  for (std::size_t begin = 0, end = 0; begin < path.size(); begin = end) {
    end = std::min(path.find("->", begin + 1), path.size());
    const std::string_view step = std::string_view(path).substr(begin, end - begin);
    repeats = std::exchange(previous, step) == step && end < path.size() ? repeats + 1 : 0;
    if (repeats < 3) shorter += repeats == 2 ? "->..." : step;
  }
  return shorter;
}

// A compiler keeps a flag for each static of a function, which says whether it has been initialised.
void name_guarded_static(Origin& origin) {
  if (!origin.variable.starts_with("guard variable for ")) return;
  origin.variable.erase(0, origin.variable.find_last_of(": ") + 1);
  for (std::string* value : {&origin.a, &origin.b})
    *value = *value == "0x0" ? "not yet initialised" : "initialised";
}

class Describer {
 public:
  Describer(const Search& search, PausedPair& pair, const std::vector<Subset>& guilty)
      : search_(search), pair_(pair), guilty_(guilty) {}

  // May narrow the difference to the bytes that the name stands for.
  Origin name(std::size_t member, Difference& difference) {
    Origin origin{.proved = true, .reordered = difference.is_reordered};
    if (!difference.is_librarys) origin.others = guilty_[member].size() - 1;
    if (difference.type == nullptr) {
      const Difference narrowed = least_bytes_of(member, difference);
      if (name_by_showing(narrowed, origin)) {
        difference = narrowed;
        return origin;
      }
      name_by_allocation(narrowed.spot.bad, difference, origin);
    }
    origin.variable = without_repeats(difference.spot.path);
    origin.a = text_of_side(pair_.good(), difference, difference.spot.good);
    origin.b = text_of_side(pair_.bad(), difference, difference.spot.bad);
    name_guarded_static(origin);
    if (origin.places.empty()) add_declaration(origin, difference.spot.declared);
    return origin;
  }

  void add_lines(const Difference& difference, const std::string& reading_system, Origin& origin) {
    const std::vector<MemoryRange> watched = watched_in(pair_.bad(), difference, difference.spot.bad);
    TickTrial trial = pair_.trial_of({});
    trial.watched = watched;
    trial.system = reading_system;
    // Whatever asks only for the size of a container does not depend on its order.
    if (difference.is_reordered)
      trial.watched = {Container::of(*difference.type)->word_of_order(pair_.bad(), difference.spot.bad)};
    const InspectAnswer read = pair_.bad().try_tick(std::move(trial));
    if (!could_watch(search_, read)) return;
    add_place(origin, place_of_read(read.access, origin.variable));
    bool has_write_without_line = false;
    const auto last_write = [&](PausedRun& run, std::vector<MemoryRange> ranges, const std::string& name) {
      const std::optional<RunPoint> write = run.last_write_to(std::move(ranges)).access;
      std::optional<OriginPlace> place = place_of(write, Role::kWritten);
      has_write_without_line |= write && !place && write->hook == Hook::kTick;
      if (place) place->run = name;
      return place;
    };
    auto good = last_write(pair_.good(), watched_in(pair_.good(), difference, difference.spot.good),
                           search_.finding.name_a);
    auto bad = last_write(pair_.bad(), watched, search_.finding.name_b);
    // That one run still has its initial value goes without saying.
    const auto is_initial = [](const OriginPlace& place) {
      return place.hook == Hook::kSetup && place.pass == Pass::kKept;
    };
    if (good && bad && is_initial(*good) != is_initial(*bad)) (is_initial(*good) ? good : bad).reset();
    if (has_write_without_line) {
      search_.note_unread(
          "the line that writes it, which the optimiser merged into a library's code; try -O0");
      for (std::optional<OriginPlace>* place : {&good, &bad}) {
        if (*place && is_initial(**place)) place->reset();
      }
    }
    if (good && bad && good->location == bad->location && good->tick == bad->tick &&
        good->pass == bad->pass) {
      good.reset();
      bad->run.clear();
    }
    add_place(origin, std::move(good));
    add_place(origin, std::move(bad));
  }

 private:
  std::vector<ShownChange> shown_changes(const Transplant& transplant) {
    for (const auto shows : {TickTrial::Shows::kLocalToo, TickTrial::Shows::kSynced}) {
      TickTrial trial = pair_.trial_of({&transplant, 1});
      trial.shows = shows;
      std::vector<ShownChange> changes = pair_.bad().try_tick(std::move(trial)).changes;
      if (!changes.empty()) return changes;
    }
    return {};
  }

  // Four raw bytes may be four flags.
  Difference least_bytes_of(std::size_t member, const Difference& difference) {
    if (guilty_[member].size() > 1 || difference.transplant.size > 4) return difference;
    std::vector<Subset> others = guilty_;
    others[member].clear();
    std::vector<Transplant> transplants = pair_.transplants_of(others);
    transplants.emplace_back();
    for (std::uint64_t byte = 0; byte < difference.transplant.size; ++byte) {
      Difference one = moved_within(difference, byte, 1);
      transplants.back() = one.transplant;
      if (pair_.is_cured_by(transplants)) return one;
    }
    return difference;
  }

  // Bytes without a type may be a field that the simulation shows, as the ECS's columns are.
  bool name_by_showing(const Difference& difference, Origin& origin) {
    const std::vector<ShownChange> changes = shown_changes(difference.transplant);
    if (changes.empty()) return false;
    ShownChange change = changes.front();
    // Only the whole word gives all of the good run's value.
    for (const ShownChange& whole :
         shown_changes(moved_within(difference, -(difference.spot.bad % 8), 8).transplant)) {
      if (whole.field == change.field && whole.entity == change.entity) change = whole;
    }
    origin.variable = change.field;
    origin.entity = change.entity;
    origin.a = change.after;
    origin.b = change.before;
    return true;
  }

  void name_by_allocation(std::uint64_t address, Difference& difference, Origin& origin) {
    const std::optional<MemoryRange> block = pair_.bad().block_at(address);
    if (!block || pair_.bad().is_in_pool_block(address)) return;  // A pool's block has no mark before it.
    const std::optional<RunPoint> allocation =
        pair_.bad().last_write_to({{block->address - shim::kAllocationMarkOffset, 4}}).access;
    if (!allocation) return;
    add_place(origin, place_of(allocation, Role::kAllocated));
    const auto [type, first] = search_.types.contents_of(allocation->stack, block->size);
    if (type == nullptr || address - block->address < first) return;
    const std::uint64_t offset = (address - block->address - first) % type->size;
    const Part part = part_at(*type, offset);
    if (part.type == nullptr || part.type->kind == DebugType::Kind::kBytes || part.path.empty()) return;
    difference =
        moved_within(difference, address - (offset - part.offset) - difference.spot.bad, part.type->size);
    difference.type = part.type;
    difference.spot.path = member_name(*type, part);
  }

  const Search& search_;
  PausedPair& pair_;
  const std::vector<Subset>& guilty_;
};

std::vector<Origin> origins_of(const Search& search, PausedPair& pair, const std::vector<Subset>& guilty,
                               const std::string& reading_system) {
  Describer describer(search, pair, guilty);
  std::vector<Origin> origins;
  std::size_t members = guilty.size();
  for (std::size_t member = 0; member < guilty.size() && origins.size() < kOriginsMax; ++member) {
    Difference difference = pair.differences()[guilty[member][0]];
    Origin origin = describer.name(member, difference);
    // Several raw words can be one variable, or one field of several entities.
    const auto same = std::ranges::find(origins, origin.variable, &Origin::variable);
    if (same != origins.end()) {
      if (same->entity != origin.entity) ++same->others;
      --members;
      continue;
    }
    describer.add_lines(difference, reading_system, origin);
    origins.push_back(std::move(origin));
  }
  for (Origin& origin : origins) origin.together = members - 1;
  return origins;
}

}  // namespace

Guilty find_guilty(const Search& search, PausedPair& pair, const std::string& reading_system) {
  if (!pair.diverges()) return {};
  const std::vector<Subset> members = pair.guilty_members();
  Guilty guilty{origins_of(search, pair, members, reading_system)};
  if (!members.empty()) guilty.first = pair.differences()[members[0][0]];
  const bool lacks_name = members.empty() || (guilty.first.type == nullptr &&
                                              guilty.origins[0].variable == guilty.first.spot.path);
  if (search.finding.origins.empty() && lacks_name) {
    for (const std::string& part : pair.unread()) search.note_unread(part);
  }
  return guilty;
}

}  // namespace sametick::harness
