#include "commands/compared_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/signals.hpp"
#include "scenario/input_feed.hpp"
#include "scenario/limits.hpp"
#include "scenario/packed_inputs.hpp"
#include "scenario_file/scenario_file.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSpansPerPacking = 4096;

// What a trace's ticks add to its header.
struct TickSummary {
  Tick first = 0;
  Tick last = 0;
  std::optional<Checkpoint> start;
  std::vector<InputSpan> inputs;
  bool has_systems = false;
  bool has_save_of_tick_0 = false;
};

TickSummary summarize_ticks(TickSource& trace, std::optional<Tick> from) {
  const TickRecord* record = trace.next();
  if (record == nullptr) {
    const bool is_whole = trace.ending().kind == Ending::kComplete;
    throw InputError(trace.name(), is_whole ? "the trace has no tick" : trace.ending().message);
  }
  TickSummary ticks{.first = record->tick, .has_save_of_tick_0 = record->tick == 0 && record->checkpoint};
  // A run of ours that begins with a checkpoint was loaded from it, and may differ for that very reason.
  const bool needs_save = ticks.first > 0 || (record->checkpoint && !trace.header().variation.empty());
  InputSpans spans(trace.header().schema);
  const auto pack = [&] {
    for (InputSpan& span : pack_inputs(spans.take())) ticks.inputs.push_back(std::move(span));
  };
  for (; record != nullptr; record = trace.next()) {
    throw_if_interrupted();
    ticks.last = record->tick;
    ticks.has_systems |= !record->component_digests.empty();
    if (record->tick > 0) spans.add(record->tick, record->inputs);
    if (spans.size() >= kSpansPerPacking) pack();
    const bool is_wanted = (needs_save && !ticks.start) || record->tick <= from;
    if (record->checkpoint && is_wanted) ticks.start = record->checkpoint;
  }
  pack();
  return ticks;
}

void require_a_start(const TickSource& trace, const TickSummary& ticks, std::optional<Tick> from) {
  if (ticks.first > 0 && !ticks.start) {
    const bool is_whole = trace.ending().kind == Ending::kComplete;
    throw InputError(
        trace.name(),
        fmt::format("the trace begins mid-match, at tick {}, and holds no checkpoint to start from{}",
                    ticks.first,
                    is_whole ? "; give the recorder a save whenever sametick_recorder_wants_save asks for "
                               "one. `diff` compares traces without running them"
                             : "; " + trace.ending().message));
  }
  const Tick start = ticks.start ? ticks.start->tick : 0;
  if (from && (*from < start || *from > ticks.last)) {
    throw InputError(
        "--from", fmt::format("{} can be replayed from tick {} to tick {}", trace.name(), start, ticks.last));
  }
}

// The recorded schema as it was before --ignore made some of it local.
Schema with_ignored_fields(Schema recorded, const Schema& now) {
  for (Component& component : recorded.components) {
    const auto index = now.find_component(component.name);
    if (!index) continue;
    const Component& twin = now.components[*index];
    component.local &= twin.local;
    for (Field& field : component.fields) {
      if (const auto same = twin.find_field(field.name)) field.local &= twin.fields[*same].local;
    }
  }
  return recorded;
}

// Fields that were added since can be left out of the digest; but a save is the engine's own bytes.
void require_a_fit(const std::string& path, const Schema& recorded, const Description& now,
                   const std::optional<Checkpoint>& start) {
  std::vector<std::string> changes =
      start ? schema_changes(with_ignored_fields(recorded, now.schema), now.schema)
            : schema_changes(recorded, restricted_to(now.schema, recorded));
  for (const Input& input : recorded.inputs) {
    const auto twin = now.schema.find_input(input.name);
    if (twin && now.schema.inputs[*twin].type != input.type) {
      changes.push_back(fmt::format("the input `{}` was {}, and is {}", input.name, type_name(input.type),
                                    type_name(now.schema.inputs[*twin].type)));
    }
    const auto layout = [](const Input& of) { return Component{.fields = of.fields}; };
    if (twin && input.is_command && !same_layout(layout(input), layout(now.schema.inputs[*twin])))
      changes.push_back(fmt::format("the command `{}` has other fields", input.name));
  }
  if (!changes.empty()) {
    throw InputError(path,
                     fmt::format("the trace's schema no longer fits this build: {}; give --exec the build "
                                 "that recorded it",
                                 join(changes, "; ")));
  }
  if (start && !now.has_hook(Hook::kLoad)) {
    throw InputError(path,
                     fmt::format("the run starts from the checkpoint of tick {}, but the simulation has "
                                 "no load hook",
                                 start->tick));
  }
}

}  // namespace

bool is_trace_file(const std::string& path) {
  if (path_exists(path) && !is_plain_file(path))
    throw InputError(path, "this must be a file, since it is read more than once");
  std::string start(64, '\0');
  start.resize(InputFile(path).read(start.data(), start.size()));
  if (looks_like_trace(start) || path.ends_with(".trace")) return true;
  for (const char* ending : {".csv", ".tsv", ".jsonl", ".log"}) {
    if (path.ends_with(ending))
      throw InputError(path, "a text log has no inputs, so it cannot be run again; `diff` compares logs");
  }
  return false;
}

ComparedRun run_of_scenario(const Launcher& launcher, const Scenario& file, const Overrides& overrides) {
  ComparedRun side;
  side.name = side.path = file.path;
  side.prepared = prepare(launcher, file, overrides);
  side.source = Source::program(launcher, side.prepared.description);
  side.plan = baseline_plan(side.prepared.scenario);
  return side;
}

Variation variation_of(const TickSource& trace) {
  const TraceHeader& header = trace.header();
  // An unpinned run that varies nothing has an empty variation too, but it has both a build and phases.
  if (header.variation.empty() && (header.build.empty() || header.phases.empty()))
    return baseline_plan({}).variation;
  Variation variation;
  if (!parse(header.variation, variation))
    throw InputError(trace.name(), "the trace is corrupt: its variation cannot be read");
  return variation;
}

ComparedRun run_of_trace(const Launcher& launcher, const std::string& path, std::optional<Tick> from) {
  const auto trace = open_trace(path, {.state = false});
  const TraceHeader& header = trace->header();
  if (header.scenario.simulation.empty())
    throw InputError(path,
                     "the trace names no simulation to run; set `simulation` in the recorder's options");
  TickSummary ticks = summarize_ticks(*trace, from);

  ComparedRun side;
  side.name = side.path = side.trace_path = path;
  side.is_from_trace = side.is_given = true;
  side.from = from;
  side.has_save_of_tick_0 = ticks.has_save_of_tick_0;
  side.has_systems = ticks.has_systems;
  side.prepared.scenario = header.scenario;
  Scenario& scenario = side.prepared.scenario;
  scenario.path = path;
  scenario.ticks = std::max(scenario.ticks, ticks.last);
  // A trace that a check kept has all of its scenario's inputs in the header. Packed ones belong only in a
  // plan.
  if (std::ranges::any_of(scenario.inputs, [](const InputSpan& span) { return !span.cells.empty(); }))
    throw InputError(path, "the trace is corrupt: the inputs in its header cannot be read");
  side.knows_later_inputs = !scenario.inputs.empty() || (ticks.inputs.empty() && !header.is_from_recorder());
  if (scenario.inputs.empty()) scenario.inputs = std::move(ticks.inputs);
  scenario.expectations.clear();
  const Description& description = side.prepared.description = describe(launcher, scenario);
  side.source = Source::program(launcher, description);
  require_a_start(*trace, ticks, from);
  require_a_fit(path, header.schema, description, ticks.start);
  resolve_scenario(scenario, description.schema, description.params);

  side.plan = baseline_plan(scenario);
  scenario.inputs = std::vector<InputSpan>();
  side.plan.last_tick = ticks.last;
  side.plan.variation = variation_of(*trace);
  if (ticks.start) side.plan.start = *ticks.start;
  if (!schema_changes(header.schema, description.schema).empty())
    side.plan.recording.restrict_to = header.schema;
  return side;
}

Scenario scenario_of(const ComparedRun& side) {
  Scenario scenario = side.plan.scenario;
  scenario.start = side.plan.start;
  scenario.ticks = std::max<Tick>(side.plan.last_tick, 1);
  scenario.golden = false;
  if (scenario.ticks > scenario.first_tick()) return scenario;
  throw InputError(
      side.path, fmt::format("there is nothing to run: the checkpoint of tick {} is the trace's last tick{}",
                             scenario.ticks, side.from ? "; give --from an earlier tick" : ""));
}

Scenario spelled_out_scenario_of(const ComparedRun& side) {
  Scenario scenario = scenario_of(side);
  auto inputs = spelled_out_inputs(scenario, side.prepared.description.schema, kScenarioEntriesMax);
  if (!inputs) throw InputError(side.path, "its inputs change too often for a scenario to hold them");
  scenario.inputs = std::move(*inputs);
  return scenario;
}

ComparedRun run_anew(ComparedRun side, std::string name) {
  side.name = std::move(name);
  side.trace_path.clear();
  side.is_given = false;
  return side;
}

}  // namespace sametick::harness
