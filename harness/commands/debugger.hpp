// Stopping a debugger before the guilty system or hook: the command to print, and what that command does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/compared_run.hpp"
#include "commands/workspace.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

// The command of an --exec; or nothing if it has a launcher, as the emulator or shell would be debugged.
[[nodiscard]] std::vector<std::string> debuggable(const std::vector<std::string>& exec);

[[nodiscard]] Breakpoint breakpoint_before(const Divergence& divergence);
// `loaded` is the tick that the run was loaded at, if it was.
[[nodiscard]] Breakpoint breakpoint_before(const Crash& crash, std::optional<Tick> loaded);

// Whether a breakpoint before the guilty code would be hit in the run of this probe. A system or hook may be
// guilty because it ran only in the other run.
[[nodiscard]] bool reaches_guilty_code(const std::string& probe_path, const Divergence& divergence);

// A shell command that replays a trace or scenario under a debugger, and stops at the breakpoint. Empty if
// the program is not one that a debugger can start.
[[nodiscard]] std::string debugger_command(const std::vector<std::string>& program, const Runtime& runtime,
                                           const std::string& path, const Breakpoint& breakpoint,
                                           const std::vector<Phase>& phases,
                                           const std::vector<std::string>& flags = {});
[[nodiscard]] std::string debugger_command(const ComparedRun& run, const Workspace& workspace,
                                           const Breakpoint& breakpoint, std::optional<Tick> from = {});

// From TICK[:NAME]. The name is taken for a system's until the simulation is known.
[[nodiscard]] Breakpoint parse_breakpoint(const std::string& text);

// Gives the calling program the surroundings that a child with this variation has. That may execute it again,
// so call this before anything else is done.
void enter_child_environment(CallingProgram& caller, const Variation& variation);

// Has the calling program make the run, and record it. A breakpoint that is never reached is an InputError.
void run_with_breakpoint(ComparedRun& run, Breakpoint breakpoint, CallingProgram& caller);

}  // namespace sametick::harness
