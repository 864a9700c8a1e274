// Traces that outlive the command, for the user to replay and to debug.
#pragma once

#include <optional>
#include <string>

#include "compare/result.hpp"
#include "launch/execute.hpp"

namespace sametick::harness {

// Copies a run's trace up to tick `last`, and gives it a proper end. The header gets the plan's inputs, since
// a rollback, an abandoned match and the tick of a crash use those of ticks that the trace does not reach.
[[nodiscard]] std::string copy_for_replay(const std::string& path, const Plan& plan, Tick last,
                                          ScratchTraces& scratch);

[[nodiscard]] Crash crash_of(const RunFailure& failure);

// A trace of the ticks before a crash. They die with the process, so this runs the plan again, and stops
// short. If no tick came before, the trace has only the tick that the run was to start from, taken from the
// trace at `baseline_path`. With no such path there is then no trace.
[[nodiscard]] std::optional<std::string> trace_before_crash(const Source& source, Plan plan,
                                                            const Crash& crash,
                                                            const std::string& baseline_path,
                                                            ScratchTraces& scratch);

}  // namespace sametick::harness
