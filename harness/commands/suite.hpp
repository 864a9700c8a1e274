// Runs one job on each scenario and seed of a selection.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checks/verify.hpp"
#include "commands/selection.hpp"

namespace sametick::harness {

struct SuiteWatcher {
  virtual ~SuiteWatcher() = default;
  virtual void begin(std::uint64_t results) = 0;
  // By name and then seed, and one at a time, whichever thread calls it.
  virtual void add(const ScenarioResult& result) = 0;
};

using ScenarioJob = std::function<ScenarioResult(const Scenario& file, const Overrides& overrides)>;

// Returns the worst status.
Status run_suite(const std::vector<ScenarioFile>& files, const Selection& selection,
                 const Overrides& overrides, Workers& workers, const ScenarioJob& job, SuiteWatcher& watcher);

// What `merge` needs to tell that its shards belong together.
[[nodiscard]] Shard identify_shard(const std::vector<ScenarioFile>& files, const Selection& selection,
                                   const Overrides& overrides, const VerifyOptions& options);

}  // namespace sametick::harness
