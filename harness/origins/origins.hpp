// Takes findings from the symptom to the variable and the line. It changes nothing else in a result.
#pragma once

#include <chrono>

#include "checks/lab.hpp"

namespace sametick::harness {

// Fills `origins` and `unread` of each failed check. Each finding may take `budget`.
void find_origins(const Lab& lab, std::chrono::duration<double> budget, ScenarioResult& result);

}  // namespace sametick::harness
