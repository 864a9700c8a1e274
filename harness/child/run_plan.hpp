#pragma once

#include "base/bytes.hpp"
#include "child/match.hpp"

namespace sametick::harness {

// Both work in this process, and throw if the simulation fails.
void describe_plan(const Plan& plan, Progress& progress, Reply& reply);
// It sends a trace; or, for a plan with an inspection, takes orders and sends answers.
void run_plan(const Plan& plan, ByteSource& orders, ByteSink& output, Progress& progress, Reply& reply);

}  // namespace sametick::harness
