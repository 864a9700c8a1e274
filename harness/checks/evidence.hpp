// From a trial that differed to a finding that says where.
#pragma once

#include <optional>
#include <string>

#include "checks/scenario_lab.hpp"

namespace sametick::harness {

struct Evidence {
  Divergence divergence;
  bool baseline_came_back = true;
  bool trial_came_back = true;
  std::string trace_a;  // In the lab's scratch folder.
  std::string trace_b;
};

// Runs the baseline and the trial again with detail. If one does not give its digests again, what the first
// runs kept has to do.
[[nodiscard]] Evidence gather_evidence(ScenarioLab& lab, const Trial& trial, const KeptRun& run);

// For runs that do not repeat: fresh runs of the baseline and of `again`, which record all their state, so
// need no second look. Nothing if they keep agreeing.
[[nodiscard]] std::optional<Evidence> gather_unstable_evidence(ScenarioLab& lab, const Trial& again,
                                                               Tick near);

}  // namespace sametick::harness
