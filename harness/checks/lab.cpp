#include "checks/lab.hpp"

#include "explain/kept_traces.hpp"
#include "shim/control.hpp"

namespace sametick::harness {

bool is_placed_by_chance(const Trial& trial) {
  return !trial.variation.pinned ||
         trial.variation.surroundings.layout == static_cast<std::uint32_t>(shim::Layout::kRandom);
}

Lab::Lab(const Prepared& prepared, const LabOptions& options, ScratchTraces& scratch)
    : prepared_(prepared), options_(options), scratch_(scratch) {
  Plan plan = baseline_plan(scenario());
  plan.recording.systems = can_afford_systems();
  plan.examine = true;
  plan.variation.surroundings.still_clock = options.still_clock;
  digests_.first = start_tick(plan);
  baseline_ = execute(source_for({}), std::move(plan), scratch.new_path(),
                      [&](const TickRecord& record) { digests_.values.push_back(*record.digest); });
  baseline_.throw_if_failed();
  SAMETICK_ASSERT(digests_.last() == scenario().ticks);
}

// Each system's digest costs a look at the state. Without them, a failure that never comes back has its
// fields named, but its system only inferred.
bool Lab::can_afford_systems() const {
  constexpr std::uint64_t kSystemDigestsMax = 20'000;
  return (scenario().ticks - scenario().first_tick()) * description().engine_phases() <= kSystemDigestsMax;
}

Plan Lab::plan_for(const Trial& trial) const {
  Plan plan = baseline_plan(scenario());
  plan.variation = trial.variation;
  if (trial.start) plan.start = trial.start;
  plan.recording.show_interval = trial.show_interval;
  plan.recording.shows_twice = trial.shows_twice;
  plan.last_tick = trial.last_tick.value_or(plan.last_tick);
  return plan;
}

Source Lab::source_for(const Trial& trial) const {
  if (trial.command.empty()) return Source::program(options_.launcher, description());
  return {.launcher = options_.launcher.running(trial.command)};
}

void Lab::expect_baseline(Plan& plan) const {
  plan.expected_from = first_expected_tick(plan);
  plan.expected.assign(
      digests_.values.begin() + static_cast<std::ptrdiff_t>(plan.expected_from - digests_.first),
      digests_.values.end());
}

bool Lab::baseline_repeats() {
  Plan plan = plan_for(baseline_trial());
  plan.recording.systems = can_afford_systems();
  expect_baseline(plan);
  Execution execution(baseline_.source, plan);
  execution.finish();
  return !execution.diverged();
}

RecordedRun Lab::run(const Trial& trial, bool name_callers) {
  Plan plan = plan_for(trial);
  plan.name_callers = name_callers;
  expect_baseline(plan);
  // What is found where the system places the program may never come back, so systems are recorded at once.
  plan.recording.systems =
      is_placed_by_chance(trial) && !trial.variation.trust_stamps && can_afford_systems();

  if (options_.on_run) options_.on_run();
  RecordedRun run = execute(source_for(trial), std::move(plan), scratch_.new_path());
  if (run.failure && run.failure->kind == RunFailure::Kind::kUnplayable) {
    run.failure.reset();
    run.reply.is_unplayable = true;
  }
  if (!run.diverged) remove_file(std::exchange(run.trace_path, {}));
  if (!run.agrees()) return run;
  if (trial.variation.pinned && !trial.start && !trial.last_tick && trial.show_interval == 0 &&
      trial.command.empty())
    has_been_repeated_ = true;
  run.plan = {};  // A scenario can be large, and many runs are kept at once.
  return run;
}

std::optional<Trial> Lab::in_haste(Trial trial) const {
  if (!may_hurry_ || !trial.variation.pinned || !trial.command.empty()) return std::nullopt;
  trial.variation.surroundings.is_hasty = true;
  return trial;
}

RecordedRun Lab::run_quickly(const Trial& trial) {
  const std::optional<Trial> hasty = in_haste(trial);
  if (!hasty) return run(trial);
  RecordedRun first = run(*hasty);
  // Each further run that hangs would cost a timeout.
  if (first.agrees() || first.has_hung()) return first;
  RecordedRun careful = run(trial);
  if (careful.diverged || careful.agrees()) may_hurry_ = false;
  const std::scoped_lock lock(mutex_);
  if (careful.agrees() && !odd_hasty_run_) odd_hasty_run_ = {trial, std::move(first)};
  return careful;
}

std::optional<OddRun> Lab::odd_hasty_run() {
  const std::scoped_lock lock(mutex_);
  return odd_hasty_run_;
}

std::vector<Checkpoint> Lab::checkpoints(const std::vector<Tick>& ticks) {
  Trial trial = baseline_trial();
  Plan plan = plan_for(trial);
  plan.recording.checkpoint_ticks = ticks;
  std::vector<Checkpoint> saves;
  try {
    Execution execution(baseline_.source, plan);
    while (const TickRecord* record = execution.next()) {
      if (record->checkpoint) saves.push_back(*record->checkpoint);
    }
    execution.finish();
  } catch (const RunFailure& failure) {
    trial.variation.save_ticks = ticks;
    throw SavingFailure(failure, std::move(trial));
  }
  return saves;
}

// The baseline itself never saves, as a faulty save hook would then fail every check.
std::optional<Checkpoint> Lab::known_save_before(Tick tick) {
  constexpr Tick kParts = 8;
  const Tick part = scenario().ticks / kParts;
  if (scenario().ticks <= kShortRunTicks || tick <= part + 1) return std::nullopt;
  if (!description().has_hook(Hook::kSave) || !description().has_hook(Hook::kLoad)) return std::nullopt;
  std::call_once(has_tried_saving_, [&] {
    std::vector<Tick> ticks;
    for (Tick number = 1; number < kParts; ++number) ticks.push_back(number * part);
    try {
      known_saves_ = checkpoints(ticks);
    } catch (const SavingFailure&) {  // NOLINT(bugprone-empty-catch): `restore` reports it.
    }
  });
  for (auto save = known_saves_.rbegin(); save != known_saves_.rend(); ++save) {
    if (save->tick + 1 < tick) return *save;
  }
  return std::nullopt;
}

std::array<Evidence, 2> Lab::explain_divergence(const RecordedRun& run, Finding& finding) {
  SAMETICK_ASSERT(run.diverged);
  // Builds whose schemas differ can have other digests, although no field that they share differs.
  finding.divergence = first_divergence(baseline_, run).value_or(Divergence{.tick = *run.diverged});
  const ExplainOptions options{.pictures = options_.pictures,
                               .keeps_early_ticks = true,
                               .extra_tries = runs_wanted(),
                               .save_of_a = known_save_before(finding.divergence->tick)};
  std::array<Evidence, 2> evidence = explain(baseline_, run, options, scratch_, finding);
  for (const Evidence& each : evidence) {
    finding.leads.traces.push_back(
        scenario().inputs.empty() ? each.trace_path
                                  : copy_for_replay(each.trace_path, run.plan, scenario().ticks, scratch_));
  }
  return evidence;
}

void Lab::explain_crash(const Trial& trial, const RunFailure& failure, Finding& finding) {
  finding.message = failure.what();
  finding.crash = crash_of(failure);
  // A trace does not say how often the state was shown, or which build ran, so a replay would not crash.
  if (trial.show_interval > 0 || trial.shows_twice || !trial.command.empty()) return;
  finding.leads.traces = {
      trace_before_crash(baseline_.source, plan_for(trial), *finding.crash, baseline_.trace_path, scratch_)
          .value()};
}

}  // namespace sametick::harness
