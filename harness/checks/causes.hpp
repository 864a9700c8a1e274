#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace sametick::harness {

// Marks each failed check that a more specific one explains, and returns the names of the others.
[[nodiscard]] std::vector<std::string> name_causes(std::vector<CheckResult>& checks);

}  // namespace sametick::harness
