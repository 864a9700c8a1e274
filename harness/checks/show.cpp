#include "checks/show.hpp"

#include <fmt/format.h>

#include "checks/trials.hpp"
#include "explain/probe.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kShowInterval = 7;  // Few of a game's rhythms divide by it.
// The hook is blamed only if the trial fails and the baseline repeats so many more times, so that a
// simulation which goes wrong by chance is not.
constexpr int kShowConfirmations = 5;

std::vector<Trial> show_trials(const ScenarioLab& lab) {
  std::vector<Trial> trials = {
      trial_from_baseline(lab, fmt::format("the state was shown only on every {}th tick", kShowInterval)),
      trial_from_baseline(lab, "the state was shown only once, at the end"),
      trial_from_baseline(lab, "the state was shown twice after each tick")};
  trials[0].show_interval = kShowInterval;
  trials[1].show_interval = lab.scenario().ticks;
  trials[2].shows_twice = true;
  return trials;
}

bool is_due_to_showing(ScenarioLab& lab, const Trial& trial, const KeptRun& run) {
  // Each further run that hangs would cost a timeout.
  if (run.failure && run.failure->kind == RunFailure::Kind::kHung) return true;
  for (int again = 0; again < kShowConfirmations; ++again) {
    if (!lab.baseline_repeats() || lab.run_and_keep(trial).agrees()) return false;
  }
  return true;
}

// The runs may have parted on a tick that the trial did not show. A run shows its last tick, so end it
// sooner.
Tick first_differing_tick(ScenarioLab& lab, Trial trial, Tick differs) {
  if (trial.show_interval == 0) return differs;
  const Tick agreed = (differs - 1) / trial.show_interval * trial.show_interval;
  return agreed + least_failing(differs - agreed, [&](std::size_t ticks) {
           trial.last_tick = agreed + ticks;
           return !lab.run_and_keep(trial).agrees();
         });
}

// A probe would show the state between phases, and so change what it is meant to look at.
Divergence compare_at(ScenarioLab& lab, const Trial& trial, Tick tick) {
  const auto record = [&](Plan plan) {
    plan.last_tick = tick;
    add_state_range(plan, tick, tick);
    std::string path = lab.scratch_path();
    run_to_file(lab.options().launcher, plan, path);
    return path;
  };
  Plan baseline = lab.plan_for(lab.baseline_trial());
  baseline.recording.systems = true;
  Divergence divergence =
      divergence_between(record(baseline), record(lab.plan_for(trial)), false, tick).value_or(Divergence{});
  divergence.tick = tick;
  divergence.exact = true;
  divergence.hook = "show";
  return divergence;
}

Finding blame_show_hook(ScenarioLab& lab, const Trial& trial, const KeptRun& run) {
  Finding finding{
      .name_a = "baseline",
      .name_b = "varied",
      .varied = trial.varied,
      .cause = "the show hook changes the simulation, or what it will show next",
      .why =
          "a getter that rounds, sorts, drains or fills in a value makes the game depend on how often it is "
          "looked at, and a player's machine does not look as often as a test",
      .help = "let the show hook only read, and work on a copy of whatever it must change"};
  if (run.diverged) {
    finding.divergence = compare_at(lab, trial, first_differing_tick(lab, trial, *run.diverged));
  } else {
    finding.message = run.failure->what();
  }
  return finding;
}

}  // namespace

ShowResult check_show(ScenarioLab& lab, Workers& workers) {
  CheckResult result{.name = "show", .status = Status::kSkipped};
  if (lab.description().revision < 1) {
    result.reason = "the program was built with a version of sametick that lacks this check";
    return {result};
  }
  const std::vector<Trial> trials = show_trials(lab);
  std::vector<KeptRun> runs(trials.size());
  workers.for_each(trials.size(), [&](std::size_t index) { runs[index] = lab.run_and_keep(trials[index]); });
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
