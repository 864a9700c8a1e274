#include "explain/probe.hpp"

#include "compare/compare.hpp"
#include "compare/pictures.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {

bool probe(const Rerun& run, Tick tick, bool pictures) {
  Plan plan = run.plan;
  plan.expected.clear();
  plan.recording.state_ranges.clear();
  plan.examine = false;
  plan.recording.systems = false;
  plan.recording.probe_ticks.push_back(tick);
  add_state_range(plan, tick == 0 ? 0 : tick - 1, tick);
  plan.last_tick = pictures ? std::min(plan.last_tick, tick + kPicturedTicks) : tick;
  for (Tick later = tick + 1; later <= plan.last_tick; ++later) {
    if (is_pictured(later - tick) || later == run.later_state) add_state_range(plan, later, later);
  }
  if (run.later_state > plan.last_tick) {
    add_state_range(plan, *run.later_state, *run.later_state);
    plan.last_tick = *run.later_state;
  }
  try {
    run_to_file(run.launcher, plan, run.trace_path);
  } catch (const RunFailure&) {
    // What has diverged may well crash later.
    if (!holds_whole_trace(run.trace_path)) return pictures && probe(run, tick, false);
  }
  const auto trace = open_trace(run.trace_path, {.state = false});
  std::optional<std::uint64_t> before;
  const TickRecord* record = trace->next();
  for (; record != nullptr && record->tick < tick; record = trace->next()) before = record->digest;
  return record != nullptr && record->tick == tick && record->digest == run.digest &&
         (!run.digest_before || before == run.digest_before);
}

std::optional<Divergence> divergence_between(const std::string& trace_a, const std::string& trace_b,
                                             bool pictures, Tick first) {
  std::optional<Divergence> divergence =
      compare(*open_trace(trace_a), *open_trace(trace_b), {.pictures = pictures, .first = first}).divergence;
  if (divergence) divergence->differing_ticks = 0;  // The traces end early.
  return divergence;
}

void add_detail(Divergence& divergence, const std::string& trace_a, const std::string& trace_b, bool pictures,
                Tick first) {
  std::optional<Divergence> closer = divergence_between(trace_a, trace_b, pictures, first);
  if (!closer || closer->tick != divergence.tick) return;
  closer->exact = divergence.exact;
  closer->last_agreed_tick = divergence.last_agreed_tick;
  if (closer->system.empty() && closer->hook.empty()) {
    closer->system = divergence.system;
    closer->hook = divergence.hook;
  }
  if (divergence.differing_ticks > 0) {
    closer->differing_ticks = divergence.differing_ticks;
    closer->rejoined_tick = divergence.rejoined_tick;
  }
  divergence = std::move(*closer);
}

}  // namespace sametick::harness
