#pragma once

#include <string>
#include <vector>

#include "checks/check.hpp"
#include "protocol/check_id.hpp"

namespace sametick::harness {

// The checks that disturb a run, in the order in which reports list them.
[[nodiscard]] const std::vector<const Check*>& disturbances();

}  // namespace sametick::harness
