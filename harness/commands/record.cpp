#include "commands/record.hpp"

#include "base/files.hpp"
#include "launch/execute.hpp"
#include "state/hash.hpp"

namespace sametick::harness {

std::uint64_t record(const Launcher& launcher, const Prepared& prepared, const RecordOptions& options,
                     const std::string& path) {
  const Scenario& scenario = prepared.scenario;
  Plan plan = baseline_plan(scenario);
  plan.variation.pinned = options.pinned;
  plan.variation.trust_stamps = true;
  plan.examine = plan.examines_lightly = true;
  plan.recording.systems = options.detail != Detail::kDigests;
  if (options.detail == Detail::kState) add_state_range(plan, 0, scenario.ticks);

  AtomicFile file(path);
  Execution run({launcher}, plan, &file);
  std::uint64_t digest = 0;
  while (const TickRecord* tick = run.next()) digest = chain(digest, *tick->digest);
  refuse_empty_state(run.finish(), scenario);
  file.commit();
  return digest;
}

}  // namespace sametick::harness
