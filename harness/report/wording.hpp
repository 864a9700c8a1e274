// The sentences of findings: what was varied, the cause, why that happens and how it is fixed. They are made
// once, before a result is stored or shown, so a stored result needs no diagnosis.
#pragma once

#include <string>
#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

// Fills each finding's wording, help and notes from its diagnosis. Help that is there already stays.
void put_into_words(ScenarioResult& result);
void put_into_words(ComparisonResult& result);

// "the clock ran 20 times as fast". `phases` are the simulation's.
[[nodiscard]] std::string trial_in_words(CheckId check, const Trial& trial, const std::vector<Phase>& phases);

}  // namespace sametick::harness
