#include "locate/probe.hpp"

#include "result/compare.hpp"
#include "result/pictures.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {

bool probe(const Rerun& run, Tick tick, bool pictures) {
  pb::Plan plan = run.plan;
  plan.clear_expected();
  plan.clear_state_ranges();
  plan.set_examine(false);
  plan.set_systems(false);
  plan.add_probe_ticks(tick);
  add_state_range(plan, tick == 0 ? 0 : tick - 1, tick);
  plan.set_last_tick(pictures ? std::min(plan.last_tick(), tick + kPicturedTicks) : tick);
  for (Tick later = tick + 1; later <= plan.last_tick(); ++later) {
    if (is_pictured(later - tick)) add_state_range(plan, later, later);
  }
  try {
    run_to_file(run.launcher, plan, run.trace_path);
  } catch (const RunFailure&) {
    return pictures && probe(run, tick, false);  // What has diverged may well crash later.
  }
  const Digests digests = read_digests(run.trace_path);
  return digests.at(tick) == run.digest && (!run.digest_before || digests.at(tick - 1) == run.digest_before);
}

std::optional<Divergence> divergence_between(const std::string& trace_a, const std::string& trace_b,
                                             bool pictures) {
  std::optional<Divergence> divergence =
      compare(*open_trace(trace_a), *open_trace(trace_b), {.pictures = pictures}).divergence;
  if (divergence) divergence->differing_ticks = 0;  // The traces end early.
  return divergence;
}

}  // namespace sametick::harness
