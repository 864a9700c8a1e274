#include "checks/show.hpp"

#include "checks/trials.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kShowInterval = 7;  // Few of a game's rhythms divide by it.
// The hook is blamed only if the trial fails and the baseline repeats so many more times, so that a
// simulation which goes wrong by chance is not.
constexpr int kShowConfirmations = 5;

std::vector<Trial> show_trials(const Lab& lab) {
  std::vector<Trial> trials(3, lab.baseline_trial());
  trials[0].show_interval = kShowInterval;
  trials[1].show_interval = lab.scenario().ticks;
  trials[1].shows_only_last_tick = true;
  trials[2].shows_twice = true;
  return trials;
}

bool is_due_to_showing(Lab& lab, const Trial& trial, const RecordedRun& run) {
  // Each further run that hangs would cost a timeout.
  if (run.has_hung()) return true;
  for (int again = 0; again < kShowConfirmations; ++again) {
    if (!lab.baseline_repeats() || lab.run(trial).agrees()) return false;
  }
  return true;
}

// The runs may have parted on a tick that the trial did not show. A run shows its last tick, so end it
// sooner.
Tick first_differing_tick(Lab& lab, Trial trial, Tick differs) {
  if (trial.show_interval == 0) return differs;
  const Tick agreed =
      std::max((differs - 1) / trial.show_interval * trial.show_interval, lab.scenario().first_tick());
  return agreed + least_failing(differs - agreed, [&](std::size_t ticks) {
           trial.last_tick = agreed + ticks;
           return !lab.run(trial).agrees();
         });
}

Finding blame_show_hook(Lab& lab, Trial trial, RecordedRun run) {
  Finding finding{.name_a = "baseline",
                  .name_b = "varied",
                  .diagnosis = {.trial = trial, .cause = {Cause::Kind::kShowChangesState}}};
  if (!run.diverged) {
    lab.explain_crash(trial, *run.failure, finding);
    return finding;
  }
  trial.last_tick = first_differing_tick(lab, trial, *run.diverged);
  if (RecordedRun shortest = lab.run(trial); shortest.diverged) run = std::move(shortest);
  lab.explain_divergence(run, finding);
  finding.leads.traces
      .clear();  // A trace does not say how often the state was shown, so it would not replay.
  finding.divergence->exact = true;
  finding.divergence->system.clear();
  finding.divergence->hook = Hook::kShow;
  return finding;
}

}  // namespace

ShowResult check_show(Lab& lab, Workers& workers) {
  CheckResult result{.id = CheckId::kShow, .status = Status::kSkipped};
  if (lab.description().revision < 1) {
    result.reason = "the program was built with a version of sametick that lacks this check";
    return {result};
  }
  const std::vector<Trial> trials = show_trials(lab);
  std::vector<RecordedRun> runs(trials.size());
  workers.for_each(trials.size(), [&](std::size_t index) { runs[index] = lab.run_quickly(trials[index]); });
  for (std::size_t index = 0; index < trials.size(); ++index) {
    ++result.runs;
    if (runs[index].agrees()) continue;
    if (!is_due_to_showing(lab, trials[index], runs[index]))
      return {result, OddRun{trials[index], runs[index]}};
    result.status = Status::kFail;
    result.finding = blame_show_hook(lab, trials[index], runs[index]);
    return {result};
  }
  result.status = Status::kPass;
  result.covered = "the state shown rarely, once, and twice a tick";
  return {result};
}

}  // namespace sametick::harness
