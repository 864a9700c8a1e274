#include "checks/golden.hpp"

#include <fmt/format.h>

#include "checks/ecs_records.hpp"
#include "compare/compare.hpp"
#include "explain/kept_traces.hpp"
#include "scenario_file/scenario_file.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

Comparison compare_with_golden(const std::string& golden_path, const std::string& run_path,
                               const CompareOptions& options) {
  const auto golden = open_trace(golden_path);
  Comparison comparison = compare(*golden, *open_trace(run_path), options);
  if (golden->ending().kind != Ending::kComplete) throw InputError(golden_path, golden->ending().message);
  return comparison;
}

std::vector<std::string> script_changes(const Scenario& before, const Scenario& after,
                                        const Comparison& comparison) {
  const ScenarioChanges changes = scenario_changes(before, after);
  std::vector<std::string> words = changes.setup;
  words.insert(words.end(), changes.script.begin(), changes.script.end());
  if (comparison.inputs_tick)
    words.push_back(fmt::format("at tick {}, {}", *comparison.inputs_tick, comparison.inputs_text));
  if (comparison.range_a && comparison.range_a != comparison.range_b) {
    words.push_back(fmt::format("the golden has ticks {} to {}, and the scenario runs to {}",
                                comparison.range_a->first, comparison.range_a->second, after.ticks));
  }
  return words;
}

// An edit to the scenario must not smuggle in a change of behaviour that it cannot have caused.
std::string effect_of_script(const Scenario& before, const Scenario& after, const Comparison& comparison) {
  if (!comparison.divergence)
    return fmt::format("the state agrees on the {} compared", counted(comparison.compared_ticks, "tick"));
  const ScenarioChanges changes = scenario_changes(before, after);
  const Tick tick = comparison.divergence->tick;
  const bool is_explained = !changes.setup.empty() || !comparison.divergence->exact ||
                            changes.script_tick.value_or(tick + 1) <= tick ||
                            comparison.inputs_tick.value_or(tick + 1) <= tick;
  return is_explained ? fmt::format("the state differs from tick {}", tick)
                      : "that does not explain why the behaviour changed too, " +
                            change_in_words(*comparison.divergence);
}

// Has the run digest only what `shared` has too. If that is less than the golden has, digests no longer
// compare, and every state that the golden has is needed.
void restrict_plan(const std::string& golden_path, const Schema& shared, const Schema& now, Plan& plan) {
  plan.recording.restrict_to = shared;
  if (!schema_changes(open_trace(golden_path)->header().schema, restricted_to(now, shared)).empty())
    keep_states_as_in(golden_path, plan);
}

// A golden's digests cover the ignored fields too. Where they differ, only its states can tell in what.
GoldenReview review_ignoring(Lab& lab, const std::string& path) {
  Plan plan = lab.plan_for(lab.baseline_trial());
  plan.recording.restrict_to.reset();
  plan.recording.systems = true;
  keep_states_as_in(path, plan);
  const RecordedRun run = execute(lab.baseline().source, std::move(plan), lab.scratch().new_path());
  run.throw_if_failed();
  const Comparison comparison = compare_with_golden(
      path, run.trace_path, {.pictures = lab.options().pictures, .ignore = lab.scenario().ignore});
  if (!script_changes(open_trace(path)->header().scenario, lab.scenario(), comparison).empty())
    return {.obstacle = "the scenario has changed since its golden was made; review that without --ignore"};
  if (comparison.divergence) {
    return {Verdict::kBehaviour,
            change_in_words(*comparison.divergence),
            {.divergence = comparison.divergence,
             .name_a = "golden",
             .name_b = "now",
             .diagnosis = {.cause = {Cause::Kind::kBehaviourChanged}}}};
  }
  if (!comparison.undecided_tick) return {};
  return {.obstacle = fmt::format("its digest differs at tick {}, and it has no state there to tell whether "
                                  "only ignored fields do",
                                  *comparison.undecided_tick)};
}

void explain_moved_ids(GoldenReview& review) {
  review.change = "entity ids moved, as entities are spawned with other sets of components; " + review.change;
  review.finding.diagnosis.cause.kind = Cause::Kind::kEntityIdsMoved;
}

}  // namespace

std::string change_in_words(const Divergence& divergence) {
  if (!divergence.has_tick) return fmt::format("first at line {}", divergence.line_a);
  std::string text = fmt::format("first at tick {}", divergence.tick);
  if (!divergence.system.empty()) text += ", in " + divergence.system;
  if (divergence.state.first.empty())
    return divergence.components.empty() ? text : text + ": " + in_words(divergence.components);
  const FieldDifference& first = divergence.state.first.front();
  text += fmt::format(": {} {} -> {}", first.name(), first.a.text, first.b.text);
  if (first.entity) text += " on " + counted(divergence.state.counts.front().entities, "entity", "entities");
  return divergence.values_tick ? text + fmt::format(" (as of tick {})", *divergence.values_tick) : text;
}

GoldenReview review_golden(Lab& lab, const std::string& path) {
  if (!path_exists(path)) {
    return {Verdict::kMissing,
            "there is no golden yet",
            {.message = fmt::format("there is no golden at {}", path)}};
  }
  if (lab.scenario().digested) return review_ignoring(lab, path);
  const TraceHeader golden = open_trace(path)->header();
  const std::vector<std::string> schema = schema_changes(golden.schema, lab.description().schema);
  RecordedRun run = lab.baseline();
  const auto run_restricted = [&](const Schema& shared) {
    Plan plan = lab.plan_for(lab.baseline_trial());
    plan.recording.systems = true;
    restrict_plan(path, shared, lab.description().schema, plan);
    run = execute(lab.baseline().source, std::move(plan), lab.scratch().new_path());
    run.throw_if_failed();
  };
  GoldenReview review;
  std::string evidence_path;
  const auto compare_and_explain = [&] {
    Comparison comparison = compare_with_golden(path, run.trace_path, {.pictures = lab.options().pictures});
    review.finding = {.divergence = comparison.divergence, .name_a = "golden", .name_b = "now"};
    evidence_path = run.trace_path;
    // A run that has the golden's states already can show no more.
    if (comparison.divergence && run.plan.recording.state_ranges.empty()) {
      const RecordedRun kept{.source = Source::file(), .trace_path = path, .is_given = true};
      const ExplainOptions options{.pictures = lab.options().pictures, .keeps_early_ticks = true};
      evidence_path = explain(kept, run, options, lab.scratch(), review.finding)[1].trace_path;
      comparison.divergence = review.finding.divergence;
    }
    return comparison;
  };
  if (!schema.empty()) run_restricted(golden.schema);
  Comparison comparison = compare_and_explain();
  if (!comparison.range_a) throw InputError(path, "the golden has no tick");
  const bool ids_moved =
      comparison.divergence && entity_ids_moved(path, evidence_path, *comparison.divergence);
  if (comparison.divergence && !ids_moved &&
      differs_in_hashed_names(golden.schema, lab.description().schema, comparison.divergence->components)) {
    run_restricted(without_hashed_names(golden.schema));
    comparison = compare_and_explain();
  }

  // Of an unmodified program, even the number of ticks is behaviour.
  const std::vector<std::string> script = lab.options().launcher.program && comparison.divergence
                                              ? std::vector<std::string>()
                                              : script_changes(golden.scenario, lab.scenario(), comparison);
  if (!script.empty()) {
    review.verdict = Verdict::kScenario;
    review.change = join(script, "; ") + "; " + effect_of_script(golden.scenario, lab.scenario(), comparison);
    if (comparison.divergence) {
      review.finding.diagnosis.cause = {Cause::Kind::kScenarioChanged, {review.change}};
    } else {
      review.finding.message = "the scenario has changed since its golden was made: " + review.change;
    }
  } else if (comparison.divergence) {
    review.verdict = Verdict::kBehaviour;
    review.change = change_in_words(*comparison.divergence);
    review.finding.diagnosis.cause.kind = Cause::Kind::kBehaviourChanged;
    if (ids_moved) explain_moved_ids(review);
  } else if (!schema.empty()) {
    review.verdict = Verdict::kSchema;
    const bool is_proven = comparison.compared_ticks == comparison.common_ticks;
    review.change = fmt::format("{}; shared fields {}", in_words(schema),
                                is_proven ? "agree"
                                          : fmt::format("agree on the {} that could be compared",
                                                        counted(comparison.compared_ticks, "tick")));
    review.finding.message = "the schema has changed: " + review.change;
  }
  if (review.verdict != Verdict::kSchema && !schema.empty()) {
    review.finding.notes.push_back("the schema has changed too: " + in_words(schema));
  }

  if (review.verdict != Verdict::kUnchanged)
    review.finding.leads.traces = {
        copy_for_replay(evidence_path, run.plan, run.plan.last_tick, lab.scratch())};
  return review;
}

}  // namespace sametick::harness
