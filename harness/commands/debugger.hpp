// Stopping a debugger on the guilty system: the command to print, and what that command does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/scan.hpp"

namespace sametick::harness {

// The command of an --exec; or nothing if it has a launcher, as the emulator or shell would be debugged.
[[nodiscard]] std::vector<std::string> debuggable(const std::vector<std::string>& exec);

// A shell command that replays the trace under a debugger, and stops just before the guilty system. Empty if
// the program is not one that a debugger can start.
[[nodiscard]] std::string debugger_command(const std::vector<std::string>& program, const std::string& trace,
                                           const Divergence& divergence,
                                           const std::vector<std::string>& flags = {});
[[nodiscard]] std::string debugger_command(const RunSide& side, const Hunt& hunt,
                                           const Divergence& divergence, std::optional<Tick> from);

// From TICK[:SYSTEM].
[[nodiscard]] Breakpoint parse_breakpoint(const std::string& text);

// Gives the calling program the surroundings that a child with this variation has. That may execute it again,
// so call this before anything else is done.
void enter_child_environment(CallingProgram& caller, const Variation& variation);

// Has the calling program make the side's run, and record it. A breakpoint that is never reached is an
// InputError.
void run_with_breakpoint(RunSide& side, const Breakpoint& breakpoint, CallingProgram& caller);

}  // namespace sametick::harness
