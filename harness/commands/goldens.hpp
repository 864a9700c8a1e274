// Reviewing and accepting: what `verify` does, and then what follows for the golden.
#pragma once

#include <cstdint>

#include "checks/verify.hpp"

namespace sametick::harness {

constexpr std::uint64_t kGoldenBudgetBytes = 256 << 10;

// Where nobody is there to review a golden.
[[nodiscard]] bool is_under_ci();

// Runs only `golden` and `repeat`, and gives a verdict.
[[nodiscard]] ScenarioResult review_scenario(const Scenario& file, VerifyOptions options, Workers& workers);

// Writes the golden if it has changed, and every other check passes.
[[nodiscard]] ScenarioResult accept_scenario(const Scenario& file, VerifyOptions options,
                                             std::uint64_t budget_bytes, Workers& workers);

}  // namespace sametick::harness
