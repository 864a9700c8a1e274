#include "explain/kept_traces.hpp"

#include <algorithm>

#include "trace/trace_writer.hpp"

namespace sametick::harness {
namespace {

TraceHeader with_inputs_of(const Plan& plan, TraceHeader header) {
  const auto is_packed = [](const InputSpan& span) { return !span.cells.empty(); };
  if (std::ranges::none_of(plan.scenario.inputs, is_packed)) header.scenario.inputs = plan.scenario.inputs;
  return header;
}

std::string starting_point(const std::string& baseline_path, const Plan& plan, ScratchTraces& scratch) {
  const auto baseline = open_trace(baseline_path);
  TraceHeader header = with_inputs_of(plan, baseline->header());
  header.variation = serialize(plan.variation);
  const TickRecord* record = baseline->next();
  while (record != nullptr && record->tick < start_tick(plan)) record = baseline->next();
  SAMETICK_ASSERT(record != nullptr);

  std::string path = scratch.new_path();
  OutputFile file(path);
  TraceWriter writer(file, header);
  writer.add(
      {.tick = record->tick, .digest = record->digest, .inputs = record->inputs, .checkpoint = plan.start});
  writer.finish();
  file.close();
  return path;
}

}  // namespace

std::string copy_for_replay(const std::string& path, const Plan& plan, Tick last, ScratchTraces& scratch) {
  const auto trace = open_trace(path);
  std::string copy = scratch.new_path();
  OutputFile file(copy);
  TraceWriter writer(file, with_inputs_of(plan, trace->header()));
  for (const TickRecord* record = trace->next(); record != nullptr && record->tick <= last;
       record = trace->next())
    writer.add(*record);
  writer.finish();
  file.close();
  return copy;
}

Crash crash_of(const RunFailure& failure) {
  return {.kind = failure.kind == RunFailure::Kind::kHung ? Crash::Kind::kHung : Crash::Kind::kBroke,
          .tick = failure.tick,
          .system = failure.system,
          .stack = failure.stack};
}

std::optional<std::string> trace_before_crash(const Source& source, Plan plan, const Crash& crash,
                                              const std::string& baseline_path, ScratchTraces& scratch) {
  // A rollback runs ahead, so it can crash on a tick that the match has yet to reach.
  const Tick margin = 1 + plan.variation.rollback_depth;
  if (crash.tick.value_or(0) >= start_tick(plan) + margin) {
    plan.last_tick = std::min(plan.last_tick, *crash.tick - margin);
    plan.recording = {};
    add_state_range(plan, plan.last_tick, plan.last_tick);
    const RecordedRun run = execute(source, plan, scratch.new_path());
    if (run.is_whole) return copy_for_replay(run.trace_path, plan, plan.last_tick, scratch);
  }
  if (baseline_path.empty()) return std::nullopt;
  return starting_point(baseline_path, plan, scratch);
}

}  // namespace sametick::harness
