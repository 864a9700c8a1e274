// Reads results back from JSON. What is not a result is an InputError.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compare/result.hpp"

namespace sametick::harness {

// Of what was written with JsonStrings::kBytes.
[[nodiscard]] ScenarioResult parse_scenario_result(std::string_view json);

// Holds one scenario at a time, and hands it to `visit`.
[[nodiscard]] SuiteResult read_suite_result(const std::string& path,
                                            const std::function<void(const ScenarioResult&)>& visit);

}  // namespace sametick::harness
