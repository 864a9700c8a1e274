// `verify` on a recording: a trace stands for the scenario that would give it.
#pragma once

#include <optional>
#include <string>

#include "checks/lab.hpp"
#include "commands/selection.hpp"

namespace sametick::harness {

// Gives a file that is a recording its scenario, or else an error. It starts where the trace does, or at its
// last checkpoint up to `from`. Throws a RunError if the simulation cannot be set up.
void open_recording(const Launcher& launcher, std::optional<Tick> from, ScenarioFile& file);

// Warns if the lab's baseline is not the run that was recorded, since the checks then judge another one.
void compare_with_recording(const Lab& lab, ScenarioResult& result);

}  // namespace sametick::harness
