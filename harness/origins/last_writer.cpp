#include "origins/last_writer.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "origins/paused_run.hpp"
#include "origins/places.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kCandidatesMax = 20'000;
constexpr std::size_t kGroupMax = 1000;  // More changes than this might not all be listed.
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
  FieldFinder(const Search& search, PausedRun& run)
      : search_(search), run_(run), field_(search.finding.divergence->state.first.front()) {}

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

// Where a run has the values that the finding lists.
std::vector<Inspection> pauses_for(const Divergence& divergence) {
  if (divergence.values_tick) return {{.tick = *divergence.values_tick, .is_after = true}};
  std::vector<Inspection> pauses = {{.tick = divergence.tick, .is_after = true}};
  if (!divergence.system.empty() && divergence.system != "script")
    pauses.insert(pauses.begin(), {.tick = divergence.tick, .system = divergence.system, .is_after = true});
  if (divergence.hook != Hook::kNone && divergence.hook != Hook::kTick && divergence.tick > 0)
    pauses.insert(pauses.begin(), {.tick = divergence.tick});
  return pauses;
}

}  // namespace

void find_last_writer(const Search& search, const Plan& plan, const Cell& value) {
  const Divergence& divergence = search.finding.divergence.value();
  const FieldDifference& field = divergence.state.first.front();
  const std::vector<std::string> forms = forms_of(value);
  for (const Inspection& pause : forms.empty() ? std::vector<Inspection>() : pauses_for(divergence)) {
    try {
      PausedRun run(search.source.launcher, plan, pause);
      for (const std::string& form : forms) {
        const std::optional<MemoryRange> place = FieldFinder(search, run).find(form);
        if (!place) continue;
        const InspectAnswer write = run.last_write_to({*place});
        Origin origin{.variable = field.name(),
                      .a = field.a.text,
                      .b = field.b.text,
                      .kind = Origin::Kind::kLastWriter,
                      .entity = field.entity_text};
        if (could_watch(search, write)) add_place(origin, place_of(write.access, Role::kWritten));
        if (!origin.places.empty()) search.finding.origins.push_back(std::move(origin));
        return;
      }
    } catch (const NeverPaused&) {  // NOLINT(bugprone-empty-catch): the next pause may be reached.
    }
  }
}

}  // namespace sametick::harness
