#include "checks/evidence.hpp"

#include "compare/compare.hpp"
#include "explain/probe.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kUnstableTries = 40;
constexpr Tick kUnstableMarginTicks = 200;

}  // namespace

Evidence gather_evidence(ScenarioLab& lab, const Trial& trial, const KeptRun& run) {
  const Tick tick = *run.diverged;
  const bool pictures = lab.options().pictures;
  const std::optional<std::uint64_t> before = tick > 0 ? lab.digests().at(tick - 1) : std::nullopt;
  const bool follows_load = trial.start && trial.start->tick + 1 == tick;
  const Rerun a{lab.options().launcher, lab.plan_for(lab.baseline_trial()), before, lab.digests().at(tick),
                lab.scratch_path()};
  const Rerun b{lab.launcher_for(trial), lab.plan_for(trial), follows_load ? std::nullopt : before,
                run.digest, lab.scratch_path()};
  Evidence evidence{.baseline_came_back = probe(a, tick, pictures),
                    .trial_came_back = probe(b, tick, pictures)};
  evidence.trace_a = evidence.baseline_came_back ? a.trace_path : lab.baseline_path();
  evidence.trace_b = evidence.trial_came_back ? b.trace_path : run.trace_path;
  // What a load leaves for the next tick to work out is no evidence, if that tick agreed.
  const CompareOptions options{.pictures = pictures,
                               .first = trial.start && !follows_load ? trial.start->tick + 1 : 0};
  evidence.divergence = compare(*open_trace(evidence.trace_a), *open_trace(evidence.trace_b), options)
                            .divergence.value_or(Divergence{.tick = tick});
  evidence.divergence.differing_ticks = 0;  // The traces end early.
  if (follows_load && evidence.divergence.tick < tick) {
    // The state was wrong as soon as it was loaded, which is as exact as can be.
    evidence.divergence.exact = true;
    evidence.divergence.hook = "load";
  }
  return evidence;
}

std::optional<Evidence> gather_unstable_evidence(ScenarioLab& lab, const Trial& again, Tick near) {
  const auto record = [&](const Trial& trial, const std::string& path) {
    Plan plan = lab.plan_for(trial);
    plan.recording.systems = true;
    plan.last_tick = std::min(plan.last_tick, near + kUnstableMarginTicks);
    add_state_range(plan, near - std::min(near, kUnstableMarginTicks), plan.last_tick);
    run_to_file(lab.options().launcher, plan, path);
  };
  Evidence evidence{.trace_a = lab.scratch_path(), .trace_b = lab.scratch_path()};
  try {
    record(lab.baseline_trial(), evidence.trace_a);
    for (std::uint32_t tries = 0; tries < kUnstableTries + lab.runs_wanted(); ++tries) {
      record(again, evidence.trace_b);
      if (auto divergence = divergence_between(evidence.trace_a, evidence.trace_b, lab.options().pictures)) {
        evidence.divergence = std::move(*divergence);
        return evidence;
      }
    }
  } catch (const RunFailure&) {  // NOLINT(bugprone-empty-catch): the first runs' evidence is still there.
  }
  return std::nullopt;
}

}  // namespace sametick::harness
