#pragma once

#include <string>
#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

// The checks that disturb a run, in the order in which reports list them.
[[nodiscard]] const std::vector<const Check*>& disturbances();
// Those, after expect, schedule and golden.
[[nodiscard]] const std::vector<std::string>& check_names();

}  // namespace sametick::harness
