#include "checks/scenario_lab.hpp"

#include <fmt/format.h>

#include "checks/many_loads.hpp"
#include "shim/control.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {

bool is_placed_by_chance(const Trial& trial) {
  return !trial.variation.pinned ||
         trial.variation.surroundings.layout == static_cast<std::uint32_t>(shim::Layout::kRandom);
}

ScenarioLab::ScenarioLab(const Prepared& prepared, const LabOptions& options)
    : prepared_(prepared),
      options_(options),
      plan_(baseline_plan(prepared.scenario)),
      baseline_path_(scratch_path()) {
  Plan plan = plan_;
  plan.recording.systems = true;
  plan.examine = true;
  reply_ = run_to_file(options.launcher, plan, baseline_path_);
  digests_ = read_digests(baseline_path_);
  if (digests_.first != 0 || digests_.last() != scenario().ticks)
    throw RunError("the run did not send every tick");
}

std::string ScenarioLab::scratch_path() {
  return fmt::format("{}/{}.trace", scratch_.path(), scratch_files_++);
}

Plan ScenarioLab::plan_for(const Trial& trial) const {
  Plan plan = plan_;
  plan.variation = trial.variation;
  if (trial.start) plan.start = *trial.start;
  plan.recording.show_interval = trial.show_interval;
  plan.recording.shows_twice = trial.shows_twice;
  plan.last_tick = trial.last_tick.value_or(plan.last_tick);
  return plan;
}

Launcher ScenarioLab::launcher_for(const Trial& trial) const {
  return trial.command.empty() ? options_.launcher : options_.launcher.running(trial.command);
}

void ScenarioLab::expect_baseline(Plan& plan, Tick first) const {
  plan.expected_from = first;
  plan.expected.assign(digests_.values.begin() + static_cast<std::ptrdiff_t>(first), digests_.values.end());
}

bool ScenarioLab::baseline_repeats() {
  Plan plan = plan_;
  plan.recording.systems = true;
  const std::string path = scratch_path();
  run_to_file(options_.launcher, plan, path);
  return read_digests(path).values == digests_.values;
}

KeptRun ScenarioLab::run_and_keep(const Trial& trial, bool name_callers) {
  // A load may leave derived state for the next tick to work out, so the tick of the save is not held against
  // it.
  const Tick first = trial.start ? trial.start->tick + 1 : 0;
  Plan plan = plan_for(trial);
  plan.name_callers = name_callers;
  expect_baseline(plan, first);
  // What is found where the system places the program may never come back, so systems are recorded at once.
  plan.recording.systems = is_placed_by_chance(trial) && !trial.variation.trust_stamps;

  if (options_.on_run) options_.on_run();
  KeptRun run;
  run.trace_path = scratch_path();
  try {
    run.reply = run_to_file(launcher_for(trial), plan, run.trace_path);
  } catch (const RunFailure& failure) {
    if (failure.kind == RunFailure::Kind::kUnplayable) {
      run.reply.is_unplayable = true;
      return run;
    }
    run.failure = failure;
    // A divergence says more than the crash in teardown that follows from it.
    if (!holds_whole_trace(run.trace_path)) return run;
  }
  const Digests digests = read_digests(run.trace_path);
  for (Tick tick = trial.show_interval > 0 ? digests.first : first; tick <= plan.last_tick && !run.diverged;
       ++tick) {
    run.digest = digests.at(tick);
    if (!run.digest) throw RunError(fmt::format("the run did not send tick {}", tick));
    if (run.digest != digests_.at(tick)) run.diverged = tick;
  }
  if (!run.diverged) remove_file(std::exchange(run.trace_path, {}));
  return run;
}

std::vector<Checkpoint> ScenarioLab::checkpoints(const std::vector<Tick>& ticks) {
  Plan plan = plan_;
  plan.recording.checkpoint_ticks = ticks;
  ChildRun run(options_.launcher, plan);
  const auto trace = read_trace(run, "the run", {.state = false});
  std::vector<Checkpoint> saves;
  while (const TickRecord* record = trace->next()) {
    if (record->checkpoint) saves.push_back(*record->checkpoint);
  }
  run.finish();
  require_whole(trace->ending());
  return saves;
}

Loads ScenarioLab::load_many(const std::vector<Tick>& ticks, bool may_fork) {
  Plan plan = plan_;
  expect_baseline(plan, 0);
  if (options_.on_run) options_.on_run();
  return load_saves(options_.launcher, plan, ticks, may_fork);
}

}  // namespace sametick::harness
