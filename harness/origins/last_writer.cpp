#include "origins/last_writer.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

#include "origins/paused_run.hpp"
#include "origins/places.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kCandidatesMax = 20'000;
constexpr std::size_t kGroupMax = 1000;  // More changes than this might not all be listed.
constexpr std::size_t kFieldsTriedMax = 4;
constexpr int kFlipsMax = 300;
constexpr std::uint64_t kScannedBytes = 64 << 10;
constexpr std::uint64_t kShowCpuMs = 5000;

// The ways in which the value may lie in memory, likeliest first. Of a wider integer, the low bytes come
// first.
std::vector<std::string> forms_of(const Cell& value) {
  std::uint64_t bits = value.text == "true" ? 1 : 0;
  const auto bytes = [&](std::size_t size) {
    return std::string(reinterpret_cast<const char*>(&bits), size);
  };
  const auto is_read = [](std::string_view digits, auto& number, int base) {
    const char* end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, number, base).ptr == end;
  };
  if (value.bits.size() > 2 && is_read(std::string_view(value.bits).substr(2), bits, 16))
    return {bytes(value.bits.size() > 10 ? 8 : 4)};
  if (value.text == "true" || value.text == "false") return {bytes(1)};
  std::int64_t number = 0;
  if (value.text.starts_with('-') ? !is_read(value.text, number, 10) : !is_read(value.text, bits, 10))
    return {};
  if (number < 0) bits = static_cast<std::uint64_t>(number);
  return {bytes(4), bytes(2), bytes(1)};
}

std::vector<MemoryRange> games_memory(const PausedProcess& process) {
  std::vector<MemoryRange> ranges;
  for (const LoadedModule& module : process.modules) {
    if (is_users_module(module.path))
      ranges.insert(ranges.end(), module.writable.begin(), module.writable.end());
  }
  for (std::size_t at = 0; at + 1 < process.blocks.size(); at += 2)
    ranges.push_back({process.blocks[at], process.blocks[at + 1]});
  std::ranges::stable_sort(ranges, {}, [](const MemoryRange& range) { return range.size > (16 << 20); });
  return ranges;
}

class FieldFinder {
 public:
  FieldFinder(const Search& search, PausedRun& run, const FieldDifference& field)
      : search_(search), run_(run), field_(field) {}

  std::optional<MemoryRange> find(const std::string& form) {
    const std::vector<std::uint64_t> candidates = places_of(form);
    for (std::size_t first = 0; first < candidates.size(); first += kGroupMax) {
      const auto group = std::span(candidates).subspan(first, std::min(kGroupMax, candidates.size() - first));
      if (const auto address = find_among(group, static_cast<char>(form[0] ^ 1)))
        return MemoryRange{*address, form.size()};
    }
    return std::nullopt;
  }

 private:
  std::vector<std::uint64_t> places_of(const std::string& form) {
    std::vector<std::uint64_t> places;
    for (const MemoryRange& range : games_memory(run_.process())) {
      const std::uint64_t first = range.address + -range.address % form.size();
      for (std::uint64_t at = first; at < range.end() && !run_.is_read_out(); at += kScannedBytes) {
        const std::string bytes = run_.bytes(at, std::min(kScannedBytes, range.end() - at));
        for (std::size_t within = 0; (within = bytes.find(form, within)) != std::string::npos; ++within) {
          if (within % form.size() == 0) places.push_back(at + within);
          if (places.size() == kCandidatesMax) return places;
        }
      }
    }
    return places;
  }

  // A group that crashes the hook, or makes the entity vanish, may still hold the field.
  std::optional<std::uint64_t> find_among(std::span<const std::uint64_t> places, char flipped) {
    if (++flips_ > kFlipsMax) return std::nullopt;
    search_.on_trial();
    TickTrial trial{.cpu_ms = kShowCpuMs, .shows = TickTrial::Shows::kSynced};
    for (const std::uint64_t address : places) trial.patches.push_back({address, std::string(1, flipped)});
    const InspectAnswer answer = run_.try_tick(std::move(trial));
    const auto is_field = [&](const ShownChange& change) {
      return change.entity == field_.entity_text && change.field == field_.name();
    };
    const bool has_changed = std::ranges::any_of(answer.changes, is_field);
    if (places.size() == 1)
      return has_changed && answer.changes.size() == 1 ? std::optional(places[0]) : std::nullopt;
    const auto is_row = [](const ShownChange& change) { return change.after == "absent"; };
    if (!has_changed && answer.digest && std::ranges::none_of(answer.changes, is_row)) return std::nullopt;
    const auto early = find_among(places.first(places.size() / 2), flipped);
    return early ? early : find_among(places.subspan(places.size() / 2), flipped);
  }

  const Search& search_;
  PausedRun& run_;
  const FieldDifference& field_;
  int flips_ = 0;
};

// Whether the listed values are of the tick of the divergence, and one system of that tick is blamed.
bool has_guilty_system(const Divergence& divergence) {
  return !divergence.values_tick && !divergence.system.empty() && divergence.system != "script";
}

// Where a run has the values that the finding lists.
std::vector<Inspection> pauses_for(const Divergence& divergence) {
  if (divergence.values_tick) return {{.tick = *divergence.values_tick, .is_after = true}};
  std::vector<Inspection> pauses = {{.tick = divergence.tick, .is_after = true}};
  if (has_guilty_system(divergence))
    pauses.insert(pauses.begin(), {.tick = divergence.tick, .system = divergence.system, .is_after = true});
  if (divergence.hook != Hook::kNone && divergence.hook != Hook::kTick && divergence.tick > 0)
    pauses.insert(pauses.begin(), {.tick = divergence.tick});
  return pauses;
}

struct FieldWrite {
  const FieldDifference* field = nullptr;
  InspectAnswer write;
  bool is_by_guilty_system = false;
};

// The write by which the guilty system changed these bytes, if it did.
std::optional<InspectAnswer> write_by_guilty_system(const Search& search, const Plan& plan,
                                                    MemoryRange place) {
  const Divergence& divergence = search.finding.divergence.value();
  if (!has_guilty_system(divergence)) return std::nullopt;
  try {
    PausedRun before(search.source.launcher, plan, {.tick = divergence.tick, .system = divergence.system});
    PausedRun after(search.source.launcher, plan,
                    {.tick = divergence.tick, .system = divergence.system, .is_after = true});
    if (before.bytes(place.address, place.size) == after.bytes(place.address, place.size))
      return std::nullopt;
    return after.last_write_to({place});
  } catch (const NeverPaused&) {  // The system may be one that only the other run has.
    return std::nullopt;
  }
}

std::optional<FieldWrite> find_write(const Search& search, const Plan& plan, const FieldDifference& field,
                                     const Cell& value) {
  const std::vector<std::string> forms = forms_of(value);
  if (forms.empty()) return std::nullopt;
  for (const Inspection& pause : pauses_for(search.finding.divergence.value())) {
    try {
      PausedRun run(search.source.launcher, plan, pause);
      for (const std::string& form : forms) {
        const std::optional<MemoryRange> place = FieldFinder(search, run, field).find(form);
        if (!place) continue;
        if (std::optional<InspectAnswer> write = write_by_guilty_system(search, plan, *place))
          return FieldWrite{.field = &field, .write = std::move(*write), .is_by_guilty_system = true};
        return FieldWrite{.field = &field, .write = run.last_write_to({*place})};
      }
    } catch (const NeverPaused&) {  // NOLINT(bugprone-empty-catch): the next pause may be reached.
    }
  }
  return std::nullopt;
}

// A golden has state only at the end of a tick. So the first field that differs may be one that a later
// system computed from the guilty system's result, and its writer would be a false lead.
std::optional<FieldWrite> best_write(const Search& search, const Plan& plan, Cell FieldDifference::* value) {
  const Divergence& divergence = search.finding.divergence.value();
  const std::size_t fields_max = has_guilty_system(divergence) ? kFieldsTriedMax : 1;
  std::set<std::string> tried;
  std::optional<FieldWrite> first;
  for (const FieldDifference& field : divergence.state.first) {
    if (tried.size() == fields_max) break;
    if (!tried.insert(field.name()).second) continue;
    std::optional<FieldWrite> found = find_write(search, plan, field, field.*value);
    if (found && found->is_by_guilty_system) return found;
    if (!first) first = std::move(found);
  }
  return first;
}

}  // namespace

void find_last_writer(const Search& search, const Plan& plan, Cell FieldDifference::* value) {
  const std::optional<FieldWrite> found = best_write(search, plan, value);
  if (!found) return;
  Origin origin{.variable = found->field->name(),
                .a = found->field->a.text,
                .b = found->field->b.text,
                .kind = Origin::Kind::kLastWriter,
                .entity = found->field->entity_text};
  if (could_watch(search, found->write)) add_place(origin, place_of(found->write.access, Role::kWritten));
  if (!origin.places.empty()) search.finding.origins.push_back(std::move(origin));
}

}  // namespace sametick::harness
