#include "commands/record.hpp"

#include "base/copying_source.hpp"
#include "base/files.hpp"
#include "state/hash.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {

std::uint64_t record(const Launcher& launcher, const Prepared& prepared, const RecordOptions& options,
                     const std::string& path) {
  const Scenario& scenario = prepared.scenario;
  Plan plan = baseline_plan(scenario);
  plan.variation.pinned = options.pinned;
  plan.variation.trust_stamps = true;
  plan.examine = true;
  plan.recording.systems = options.detail != Detail::kDigests;
  if (options.detail == Detail::kState) add_state_range(plan, 0, scenario.ticks);

  AtomicFile file(path);
  ChildRun run(launcher, plan);
  CopyingSource source(run, file);
  const auto trace = read_trace(source, "the run", {.state = false});
  std::uint64_t digest = 0;
  Tick ticks = 0;
  for (; const TickRecord* tick = trace->next(); ++ticks) digest = chain(digest, *tick->digest);
  refuse_empty_state(run.finish(), scenario);
  require_whole(trace->ending());
  if (ticks != scenario.ticks + 1) throw RunError("the run did not send every tick");
  file.commit();
  return digest;
}

}  // namespace sametick::harness
