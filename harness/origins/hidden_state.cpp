#include "origins/hidden_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "origins/halving.hpp"
#include "origins/program.hpp"
#include "origins/values.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kUnreadMax = 6;
constexpr std::size_t kSingleTrialsMax = 200;
constexpr int kInstanceTrialsMax = 40;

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

class HiddenStateSearch {
 public:
  HiddenStateSearch(const DivergingRuns& runs, const Inspection& pause, Finding& finding)
      : runs_(runs),
        finding_(finding),
        good_(runs.launcher, runs.good, pause),
        bad_(runs.launcher, runs.bad, pause),
        counterparts_(good_, bad_) {}

  void run() {
    if (!controls_hold())
      return note_unread("the variables, as the divergence did not come back in runs that were paused");
    const auto now = std::chrono::steady_clock::now();
    PausedProgram program(good_, bad_, now + (runs_.launcher.deadline.value() - now) / 2);
    differences_ = program.differences(counterparts_);
    std::vector<Subset> guilty = guilty_members();
    for (std::size_t index = 0; index < std::min(guilty.size(), kOriginsMax); ++index)
      narrow_to_instances(guilty, index);
    const bool is_proved = !guilty.empty() && is_cured_by(guilty) && !is_cured_by({});
    const auto is_raw = [&](const Subset& member) { return differences_[member[0]].type == nullptr; };
    if (!is_proved || std::ranges::all_of(guilty, is_raw)) {
      for (const std::string& part : program.unread()) note_unread(part);
    }
    if (!is_proved) return;
    const std::size_t shown = std::min(guilty.size(), kOriginsMax);
    for (std::size_t index = 0; index < shown; ++index) add_origin(guilty[index], guilty.size() - 1);
    for (std::size_t index = 0; index < shown; ++index)
      add_lines(differences_[guilty[index][0]], finding_.origins[index]);
  }

 private:
  void note_unread(const std::string& what) {
    if (finding_.unread.size() < kUnreadMax && !contains(finding_.unread, what))
      finding_.unread.push_back(what);
  }

  // Untouched, the good run must get the tick right and the bad run wrong. That also times a tick.
  bool controls_hold() {
    const auto began = std::chrono::steady_clock::now();
    const bool holds = good_.try_tick({}).agreed && !bad_.try_tick({}).agreed;
    const auto taken = std::chrono::steady_clock::now() - began;
    cpu_ms_ = 200 + 5 * std::chrono::duration_cast<std::chrono::milliseconds>(taken).count();
    return holds;
  }

  // Each subset holds indices of differences.
  bool is_cured_by(const std::vector<Subset>& members) {
    std::vector<Transplant> transplants;
    for (const Subset& member : members) {
      for (const std::size_t index : member) transplants.push_back(differences_[index].transplant);
    }
    TickTrial trial = counterparts_.trial_of(transplants);
    trial.cpu_ms = cpu_ms_;
    return bad_.try_tick(std::move(trial)).agreed;
  }

  // Those with a type come first, so that halving prefers them.
  [[nodiscard]] std::vector<Subset> differences_by_member() const {
    std::vector<Subset> members;
    std::map<std::string_view, std::size_t> numbers;
    for (std::size_t index = 0; index < differences_.size(); ++index) {
      const auto [number, is_new] = numbers.try_emplace(differences_[index].spot.member, members.size());
      if (is_new) members.emplace_back();
      members[number->second].push_back(index);
    }
    std::ranges::stable_partition(
        members, [&](const Subset& member) { return differences_[member[0]].type != nullptr; });
    return members;
  }

  std::vector<Subset> guilty_members() {
    const std::vector<Subset> members = differences_by_member();
    const auto chosen = [&](const Subset& numbers) {
      std::vector<Subset> some;
      for (const std::size_t number : numbers) some.push_back(members[number]);
      return some;
    };
    const auto is_enough = [&](const Subset& numbers) { return is_cured_by(chosen(numbers)); };
    // A careless copy can crash the trial, so ever safer lists are tried: all, the typed, and the
    // pointerless.
    Subset suspects = first_numbers(members.size());
    std::size_t tried = 0;
    for (int caution = 0; caution < 3; ++caution) {
      std::erase_if(suspects, [&](std::size_t number) {
        const Difference& first = differences_[members[number][0]];
        return (caution > 0 && first.type == nullptr) || (caution > 1 && first.transplant.has_pointers);
      });
      if (suspects.empty() || std::exchange(tried, suspects.size()) == suspects.size() ||
          !is_enough(suspects))
        continue;
      const Subset least = least_subset(suspects, is_enough);
      if (is_enough(least)) return without_spares(chosen(least));
    }
    for (std::size_t number = 0; number < std::min(members.size(), kSingleTrialsMax); ++number) {
      if (is_enough({number})) return {members[number]};
    }
    return {};
  }

  // Halving may keep a member only because some other, which it later dropped, crashed without it.
  std::vector<Subset> without_spares(std::vector<Subset> members) {
    for (std::size_t index = members.size(); members.size() > 1 && index-- > 0;) {
      std::vector<Subset> fewer = members;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (!is_cured_by(fewer)) continue;
      members = std::move(fewer);
      index = members.size();
    }
    return members;
  }

  // If many instances matter, this stops early, and leaves some that do not.
  void narrow_to_instances(std::vector<Subset>& guilty, std::size_t index) {
    if (guilty[index].size() == 1) return;
    int trials = 0;
    std::vector<Subset> narrowed = guilty;
    narrowed[index] = least_subset(guilty[index], [&](const Subset& instances) {
      if (++trials > kInstanceTrialsMax) return true;
      narrowed[index] = instances;
      return is_cured_by(narrowed);
    });
    if (narrowed[index].empty()) return;
    if (is_cured_by(narrowed)) {
      guilty = std::move(narrowed);
    } else {
      // The last that halving kept is one that matters, so it is the one to name.
      std::iter_swap(guilty[index].begin(), std::ranges::find(guilty[index], narrowed[index].back()));
    }
  }

  void add_origin(const Subset& instances, std::size_t together) {
    const Difference& difference = differences_[instances[0]];
    Origin origin{.proved = true,
                  .variable = difference.spot.path,
                  .a = text_of_side(good_, difference, difference.spot.good),
                  .b = text_of_side(bad_, difference, difference.spot.bad),
                  .reordered = difference.is_reordered,
                  .others = instances.size() - 1,
                  .together = together};
    if (difference.spot.declared.file != nullptr)
      origin.places.push_back({.role = Role::kDeclared, .location = difference.spot.declared.location()});
    finding_.origins.push_back(std::move(origin));
  }

  void add_lines(const Difference& difference, Origin& origin) {
    const std::vector<MemoryRange> watched = watched_in(bad_, difference, difference.spot.bad);
    const InspectAnswer read = bad_.try_tick({.watched = watched, .system = finding_.divergence->system});
    if (!read.cannot_watch.empty()) {
      return note_unread(fmt::format(
          "the lines that write and read it, as there are no watchpoints here ({})", read.cannot_watch));
    }
    add_place(read, Role::kRead, {}, origin);
    // What the good run's allocator wrote says nothing.
    if (!is_about_fills()) {
      add_place(good_.last_write_to(watched_in(good_, difference, difference.spot.good)), Role::kWritten,
                finding_.name_a, origin);
    }
    add_place(bad_.last_write_to(watched), Role::kWritten, finding_.name_b, origin);
  }

  [[nodiscard]] bool is_about_fills() const {
    const Cause::Kind kind = finding_.diagnosis.cause.kind;
    return kind == Cause::Kind::kUnsetHeap || kind == Cause::Kind::kReadAfterFree;
  }

  void add_place(const InspectAnswer& answer, Role role, const std::string& run, Origin& origin) const {
    if (!answer.access) return;
    std::vector<CodeAddress> stack = answer.access->stack;
    const auto is_in = [](std::string_view library) {
      return [library](const CodeAddress& frame) {
        return std::string_view(frame.module).substr(frame.module.rfind('/') + 1).starts_with(library);
      };
    };
    stack.erase(std::ranges::find_if(stack, is_in("libsametick.")), stack.end());
    const std::vector<SourceLocation> frames = users_frames(stack);
    if (frames.empty()) return;
    // The shim writes to a block as it is allocated, and as it is freed.
    if (role == Role::kWritten && finding_.diagnosis.cause.kind == Cause::Kind::kUnsetHeap &&
        std::ranges::any_of(stack, is_in("libsametick-")))
      role = Role::kAllocated;
    const Hook hook = answer.access->hook;
    const OriginPlace place{.role = role,
                            .location = frames.front(),
                            .tick = answer.access->tick,
                            .hook = hook == Hook::kTick || hook == Hook::kFrame ? Hook::kNone : hook,
                            .run = run};
    origin.places.insert(std::ranges::upper_bound(origin.places, role, {}, &OriginPlace::role), place);
  }

  const DivergingRuns& runs_;
  Finding& finding_;
  PausedRun good_;
  PausedRun bad_;
  Counterparts counterparts_;
  std::vector<Difference> differences_;
  std::uint64_t cpu_ms_ = 0;
};

}  // namespace

void find_hidden_state(const DivergingRuns& runs, Finding& finding) {
  // The earlier pause is nearer to the root of the fault. The later also sees what earlier systems left.
  HiddenStateSearch(runs, {.tick = runs.tick}, finding).run();
  const Divergence& divergence = finding.divergence.value();
  if (!finding.origins.empty() || divergence.system.empty() || divergence.system == "script") return;
  finding.unread.clear();
  HiddenStateSearch(runs, {.tick = runs.tick, .system = divergence.system}, finding).run();
}

}  // namespace sametick::harness
