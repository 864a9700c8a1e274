#include <algorithm>

#include "base/text.hpp"
#include "checks/guilty_calls.hpp"
#include "checks/runtime_trials.hpp"
#include "checks/surroundings.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {
namespace {

Trials plan_entropy(Lab& lab) {
  if (!why_no_shim(lab).empty()) return {{}, why_no_shim(lab)};
  const std::uint64_t draws = baseline_calls(lab, shim::Source::kEntropy);
  const std::uint64_t early = baseline_early_calls(lab, shim::Source::kEntropy);
  // Stream 1 has every bit of the baseline's inverted, so even one coin toss comes out differently. A few
  // draws can still give the same choice by chance, so they get more streams than many do.
  const std::uint64_t streams = draws == 0 ? 1 : std::max(draws < 16 ? 8U : 3U, lab.runs_wanted());
  Trials trials{{}, "no request for entropy was seen"};
  for (std::uint64_t stream = 1; stream <= streams; ++stream) {
    Surroundings surroundings = pinned_surroundings(lab);
    surroundings.entropy_seed = stream == 1 ? 1 : lab.scenario().seed * 16 + stream;
    trials.list.push_back(trial_in(lab, surroundings));
  }
  if (draws > 0) trials.summary = counted(draws, "draw") + ", from " + counted(streams, "other stream");
  if (early > 0 || lab.description().runtime.seeds_hashes) {
    for (Trial& trial : early_entropy_trials(lab, std::max(4U, lab.runs_wanted())))
      trials.list.push_back(std::move(trial));
    trials.summary = (draws > 0 ? trials.summary + "; " : "") + counted(early, "draw") + " at start-up";
  }
  return trials;
}

void narrow_entropy(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  diagnosis.cause.kind = Cause::Kind::kEntropy;
  if (!narrow_to_runtime_entropy(lab, failed))
    name_guilty_callers(lab, failed, shim::Source::kEntropy, diagnosis);
}

// A set of two strings has the baseline's order after every other start.
std::vector<Trial> try_more_starts(Lab& lab, const Trial& /*unpinned*/, Tick /*diverged*/) {
  if (!lab.description().runtime.seeds_hashes) return {};
  return early_entropy_trials(lab, shim::kEarlyStreams);
}

}  // namespace

extern const Check kEntropyCheck = {.id = CheckId::kEntropy,
                                    .plan = plan_entropy,
                                    .had_no_effect = why_setting_had_no_effect,
                                    .narrow = narrow_entropy,
                                    .prompted_by = CheckId::kRepeat,
                                    .look_closer = try_more_starts};

}  // namespace sametick::harness
