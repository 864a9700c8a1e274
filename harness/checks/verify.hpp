#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/workers.hpp"
#include "checks/lab.hpp"

namespace sametick::harness {

struct VerifyOptions {
  LabOptions lab;
  std::vector<std::string> checks;           // Empty: all.
  std::vector<std::string> required_checks;  // If one of these has to be skipped, that is an error.
  std::vector<std::string> ignore;           // The globs of --ignore.
  bool always_repeat = false;                // Even if the scenario waives it.
  std::string golden_folder = "golden";
  // Called once all the checks have run, while the lab is still there.
  std::function<void(Lab& lab, ScenarioResult& result)> afterwards;
  // Called instead if the baseline crashed, while the trace in `baseline_failure` is still there.
  std::function<void(ScenarioResult& result)> after_crash;
};

[[nodiscard]] std::string golden_path(const VerifyOptions& options, const Scenario& scenario);

// Runs the checks on one scenario, and names the causes. What goes wrong with it is in the result.
[[nodiscard]] ScenarioResult verify_scenario(const Scenario& file, const Overrides& overrides,
                                             const VerifyOptions& options, Workers& workers);

}  // namespace sametick::harness
