#include "checks/golden.hpp"

#include <fmt/format.h>

#include "checks/ecs_records.hpp"
#include "compare/compare.hpp"
#include "compare/pictures.hpp"
#include "scenario_file/scenario_file.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

Comparison compare_with_golden(const std::string& golden_path, const std::string& run_path, bool pictures) {
  const auto golden = open_trace(golden_path);
  Comparison comparison = compare(*golden, *open_trace(run_path), {.pictures = pictures});
  if (golden->ending().kind != Ending::kComplete) throw InputError(golden_path, golden->ending().message);
  return comparison;
}

// A golden that is too large for all its states has few, and a run is only asked for those that are of use.
void ask_for_states(const std::string& golden_path, Tick from, bool many, Plan& plan) {
  const auto golden = open_trace(golden_path);
  while (const TickRecord* record = golden->next()) {
    if (record->tick < from || !record->state) continue;
    if (!plan.recording.state_ranges.empty() && (!many || record->tick > from + kPicturedTicks)) break;
    add_state_range(plan, record->tick, record->tick);
  }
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
  plan.recording.restrict_to.reset();
  plan.recording.state_ranges.clear();
  plan.recording.restrict_to = shared;
  const auto golden = open_trace(golden_path);
  if (schema_changes(golden->header().schema, restricted_to(now, shared)).empty()) return;
  while (const TickRecord* record = golden->next()) {
    if (record->state) add_state_range(plan, record->tick, record->tick);
  }
}

void explain_moved_ids(GoldenReview& review) {
  review.change = "entity ids moved, as entities are spawned with other sets of components; " + review.change;
  review.finding.cause =
      "entity ids moved, as entities are spawned with other sets of components than before";
  review.finding.why =
      "above 1,024 entities, the ECS gives each set of components its own pages of ids, so even a tag that "
      "nothing reads moves them; ids decide the order of queries, and key random streams";
  review.finding.notes.emplace_back(
      "to keep the ids, spawn with the same components as before, and `add` the others afterwards");
}

}  // namespace

std::string change_in_words(const Divergence& divergence) {
  std::string text = fmt::format("first at tick {}", divergence.tick);
  if (!divergence.system.empty()) text += ", in " + divergence.system;
  if (divergence.state.first.empty())
    return divergence.components.empty() ? text : text + ": " + in_words(divergence.components);
  const FieldDifference& first = divergence.state.first.front();
  text += fmt::format(": {} {} -> {}", first.name(), first.a.text, first.b.text);
  if (first.entity) text += " on " + counted(divergence.state.counts.front().entities, "entity", "entities");
  return divergence.values_tick ? text + fmt::format(" (as of tick {})", *divergence.values_tick) : text;
}

GoldenReview review_golden(ScenarioLab& lab, const std::string& path) {
  if (!path_exists(path)) {
    return {Verdict::kMissing,
            "there is no golden yet",
            {.message = fmt::format("there is no golden at {}", path)}};
  }
  const TraceHeader golden = open_trace(path)->header();
  const std::vector<std::string> schema = schema_changes(golden.schema, lab.description().schema);
  Plan plan = lab.plan_for(lab.baseline_trial());
  plan.recording.systems = true;
  std::string run_path = lab.baseline_path();
  const auto run_again = [&] {
    run_path = lab.scratch_path();
    run_to_file(lab.options().launcher, plan, run_path);
    return read_digests(run_path).values;
  };
  std::vector<std::uint64_t> digests = lab.digests().values;
  if (!schema.empty()) {
    restrict_plan(path, golden.schema, lab.description().schema, plan);
    digests = run_again();
  }
  Comparison comparison = compare_with_golden(path, run_path, false);
  if (!comparison.range_a) throw InputError(path, "the golden has no tick");
  if (comparison.divergence && plan.recording.state_ranges.empty()) {
    ask_for_states(path, comparison.divergence->tick, lab.options().pictures, plan);
    if (run_again() == digests) comparison = compare_with_golden(path, run_path, lab.options().pictures);
  }
  const bool ids_moved = comparison.divergence && entity_ids_moved(path, run_path, *comparison.divergence);
  if (comparison.divergence && !ids_moved &&
      differs_in_hashed_names(golden.schema, lab.description().schema, comparison.divergence->components)) {
    restrict_plan(path, without_hashed_names(golden.schema), lab.description().schema, plan);
    run_again();
    comparison = compare_with_golden(path, run_path, lab.options().pictures);
  }

  GoldenReview review{.finding = {.divergence = comparison.divergence, .name_a = "golden", .name_b = "now"}};
  const std::vector<std::string> script = script_changes(golden.scenario, lab.scenario(), comparison);
  if (!script.empty()) {
    review.verdict = Verdict::kScenario;
    review.change = join(script, "; ") + "; " + effect_of_script(golden.scenario, lab.scenario(), comparison);
    review.finding.cause = "the scenario has changed since its golden was made: " + review.change;
  } else if (comparison.divergence) {
    review.verdict = Verdict::kBehaviour;
    review.change = change_in_words(*comparison.divergence);
    review.finding.cause = "the simulation behaves differently than when its golden was made";
    if (ids_moved) explain_moved_ids(review);
  } else if (!schema.empty()) {
    review.verdict = Verdict::kSchema;
    const bool is_proven = comparison.compared_ticks == comparison.common_ticks;
    review.change = fmt::format("{}; shared fields {}", in_words(schema),
                                is_proven ? "agree"
                                          : fmt::format("agree on the {} that could be compared",
                                                        counted(comparison.compared_ticks, "tick")));
    review.finding.cause = "the schema has changed: " + review.change;
  }
  if (review.verdict != Verdict::kSchema && !schema.empty()) {
    review.finding.notes.push_back("the schema has changed too: " + in_words(schema));
  }
  if (review.verdict != Verdict::kUnchanged && !comparison.divergence)
    review.finding.message = std::exchange(review.finding.cause, {});
  if (review.verdict != Verdict::kUnchanged) review.finding.traces = {run_path};
  return review;
}

}  // namespace sametick::harness
