#include "checks/shared_runs.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace sametick::harness {
namespace {

constexpr std::size_t kMatchesInARowMax = 16;

// A message leaves out what is zero, and of two values for one field the later counts.
template <class Message>
Message overlaid(const Message& under, const Message& over) {
  Message both;
  const bool is_whole = parse(serialize(under) + serialize(over), both);
  SAMETICK_ASSERT(is_whole);
  return both;
}

Variation overlaid_variation(const Variation& under, const Variation& over) {
  Variation both = overlaid(under, over);
  both.surroundings = overlaid(under.surroundings, over.surroundings);
  return both;
}

// A load can undo what another variation did, and real threads or chance would make its failure come and go.
// Blocks that are reused at once hide a fill.
bool needs_own_run(const PlannedTrial& planned) {
  const Trial& trial = *planned.trial;
  const Variation& variation = trial.variation;
  return is_placed_by_chance(trial) || trial.start || !trial.command.empty() || variation.workers > 1 ||
         !variation.rollback_ticks.empty() || !variation.reload_ticks.empty() ||
         variation.surroundings.reuse_at_once || variation.surroundings.clock_rate > 1;
}

// These change which code runs, or when. The others change only what the code is given.
bool changes_flow(CheckId check) {
  using enum CheckId;
  return check == kOrder || check == kPacing || check == kThreads || check == kPresentation ||
         check == kRestore;
}

// Whether the first is kept out of the second's run.
bool shuns(const PlannedTrial& one, const PlannedTrial& other) {
  using enum CheckId;
  // Other code may happen to set what the usual code leaves unset, so fills keep to the usual code.
  if (one.check == kMemory)
    return changes_flow(other.check) && other.check != kRestore && (other.check != kPacing || one.index == 0);
  // Any pace changes the sequence of phases, by which `order` tells that it took effect. Its first trial does
  // so.
  if (one.check == kOrder && other.check == kPacing) return one.index == 0;
  if (one.check == kPacing && other.check == kOrder) return false;
  return changes_flow(one.check) && changes_flow(other.check);
}

bool can_share(const PlannedTrial& earlier, const PlannedTrial& later) {
  const Variation& a = earlier.trial->variation;
  const Variation& b = later.trial->variation;
  if (needs_own_run(earlier) || needs_own_run(later)) return false;
  // What one match leaves behind lasts until a later one reads or overwrites it. So matches that run ever
  // longer can follow each other in one process.
  if (earlier.check == CheckId::kReuse || later.check == CheckId::kReuse) {
    return earlier.check == later.check && a.abandoned_seed == b.abandoned_seed &&
           a.abandoned_ticks < b.abandoned_ticks;
  }
  return earlier.check != later.check && !shuns(earlier, later) && !shuns(later, earlier) &&
         overlaid_variation(a, b) == overlaid_variation(b, a);
}

bool fits(const SharedRun& run, const PlannedTrial& planned) {
  return run.size() < kMatchesInARowMax &&
         std::ranges::all_of(run, [&](const PlannedTrial& earlier) { return can_share(earlier, planned); });
}

}  // namespace

std::vector<SharedRun> share_runs(const std::vector<PlannedTrial>& trials) {
  std::vector<SharedRun> runs;
  for (const PlannedTrial& planned : trials) {
    const auto home = std::ranges::find_if(runs, [&](const SharedRun& run) { return fits(run, planned); });
    (home != runs.end() ? *home : runs.emplace_back()).push_back(planned);
  }
  return runs;
}

Trial combined_trial(const SharedRun& run) {
  Trial trial = *run.front().trial;
  Variation& variation = trial.variation;
  for (const PlannedTrial& planned : std::span(run).subspan(1)) {
    if (planned.check == CheckId::kReuse) {
      variation.abandoned_earlier.push_back(
          std::exchange(variation.abandoned_ticks, planned.trial->variation.abandoned_ticks));
    } else {
      variation = overlaid_variation(variation, planned.trial->variation);
    }
  }
  return trial;
}

}  // namespace sametick::harness
