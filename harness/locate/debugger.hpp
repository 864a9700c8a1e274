// Stopping a debugger on the guilty system: the command to print, and what that command does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locate/scan.hpp"
#include "run/match.hpp"

namespace sametick::harness {

// A shell command that replays the trace under a debugger, and stops just before the guilty system. Empty if
// the program is not one that a debugger can start.
[[nodiscard]] std::string debugger_command(const std::vector<std::string>& program, const std::string& trace,
                                           const Divergence& divergence,
                                           const std::vector<std::string>& flags = {});
[[nodiscard]] std::string debugger_command(const RunSide& side, const Hunt& hunt,
                                           const Divergence& divergence, std::optional<Tick> from);

// From TICK[:SYSTEM].
[[nodiscard]] Breakpoint parse_breakpoint(const std::string& text);

// Gives this process the surroundings that a child with this variation has. It may execute `words` again, so
// call it before anything is done.
void become_like_a_child(const pb::Variation& variation, std::vector<std::string> words);

// Makes the side's run in this process, and records it. A breakpoint that is never reached is an InputError.
void run_with_breakpoint(RunSide& side, const Breakpoint& breakpoint, Hunt& hunt);

}  // namespace sametick::harness
