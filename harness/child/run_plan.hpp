#pragma once

#include "base/bytes.hpp"
#include "child/match.hpp"

namespace sametick::harness {

// Both work in this process, and throw if the simulation fails.
void describe_plan(const Plan& plan, Progress& progress, Reply& reply);
void run_plan(const Plan& plan, ByteSink& trace, Progress& progress, Reply& reply);
// The same run, as far as its inspection.
void inspect_plan(const Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress, Reply& reply);

}  // namespace sametick::harness
