// Takes findings from the symptom to the variable and the line. It fills their `origins` and `unread`, and
// changes nothing else.
#pragma once

#include <chrono>
#include <functional>

#include "checks/lab.hpp"

namespace sametick::harness {

struct OriginOptions {
  std::chrono::duration<double> budget{60};  // For each finding. With 0, nothing is looked for.
  std::function<void()> on_trial = [] {};
};

// For each failed check.
void find_origins(const Lab& lab, const OriginOptions& options, ScenarioResult& result);
// For the divergence of these two runs. A source that can run must give its trace again.
void find_origins(const RecordedRun& a, const RecordedRun& b, const OriginOptions& options, Finding& finding);

}  // namespace sametick::harness
