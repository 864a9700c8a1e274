// The child's side of <sametick/runtime.h>. Without a registered runtime, all of this does nothing.
#pragma once

#include "protocol/plan.hpp"
#include "protocol/progress.hpp"

namespace sametick::harness::runtime {

[[nodiscard]] const Runtime& description();

// Before the first set-up: varies the plan's factor, and has lines followed if the plan needs them.
void begin_run(const Plan& plan, const Progress& progress);

// Gives each site that lies at one of the runtime's places its lines.
void name_places(ShimReport& report);

// In a paused run.
[[nodiscard]] RuntimeAnswer carry_out(const RuntimeOrder& order);
void begin_trial(const TickTrial& trial);
// What following the lines has found: the last write to the watched variable, or the steps of a trial.
[[nodiscard]] RuntimeAnswer take_followed();

// Returns false if the runtime has no debugger of its own.
bool stop_debugger();

}  // namespace sametick::harness::runtime
