// Makes a scenario smaller, step by step. It knows nothing of what the scenario is meant to show.
#pragma once

#include <functional>
#include <optional>

#include "launch/describe.hpp"

namespace sametick::harness {

// Nothing if the scenario no longer fails in the same way. Otherwise the tick at which it does, and the
// scenario is then the smallest so far.
using StillFails = std::function<std::optional<Tick>(const Scenario& candidate)>;

// Ends when no single step helps any more. The scenario is resolved, and fails at `tick`.
void reduce(const Prepared& prepared, Tick tick, const StillFails& still_fails);

}  // namespace sametick::harness
