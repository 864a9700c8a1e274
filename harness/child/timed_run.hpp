#pragma once

#include "base/bytes.hpp"
#include "protocol/plan.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness {

// Makes a run that gives times in place of a trace. Works in this process, and throws if the simulation
// fails.
void time_plan(const Plan& plan, ByteSink& timings, Progress& progress, Reply& reply);

}  // namespace sametick::harness
