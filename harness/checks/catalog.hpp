#pragma once

#include <string>
#include <vector>

#include "checks/check.hpp"
#include "protocol/check_id.hpp"

namespace sametick::harness {

// The checks that vary a run, in the order in which reports list them.
[[nodiscard]] const std::vector<const Check*>& checks_with_trials();

}  // namespace sametick::harness
