// From a trial that differed to a finding that says where.
#pragma once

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

// For a baseline that does not repeat: two fresh runs that record all their state, so need no second look.
[[nodiscard]] Evidence gather_unstable_evidence(ScenarioLab& lab, const Trial& trial, const KeptRun& run);

// Says so if the guilty system reads what a per-frame or presentation system writes.
void note_frame_writers(const Description& description, Finding& finding);

}  // namespace sametick::harness
