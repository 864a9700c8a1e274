#pragma once

#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

// Whether two findings could be of one fault.
[[nodiscard]] bool is_same_fault(const Finding& a, const Finding& b);

// Marks each failed check that a more specific one explains, and returns the others.
[[nodiscard]] std::vector<CheckId> name_causes(std::vector<CheckResult>& checks);

}  // namespace sametick::harness
