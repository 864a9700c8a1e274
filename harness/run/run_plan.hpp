#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "run/match.hpp"

namespace sametick::harness {

// Both work in this process, and throw if the simulation fails.
void describe_plan(const pb::Plan& plan, Progress& progress, pb::Reply& reply);
// Returns whether the breakpoint, if there is one, was reached.
bool run_plan(const pb::Plan& plan, ByteSink& trace, Progress& progress, pb::Reply& reply,
              const std::optional<Breakpoint>& breakpoint = {});

}  // namespace sametick::harness
