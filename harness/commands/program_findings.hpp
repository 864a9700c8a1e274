// The checks see an unmodified program as a trace of numbered pieces. Its user knows its ticks and its lines.
#pragma once

#include <string>

#include "checks/lab.hpp"

namespace sametick::harness {

// Puts the findings in terms of the output, gives them the outputs to keep in place of traces, and warns of
// what could not be checked. Nothing can run a trial to a finding's tick afterwards.
void restate_for_program(const Lab& lab, const std::string& golden_path, ScenarioResult& result);

}  // namespace sametick::harness
