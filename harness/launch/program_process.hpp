// One run of an unmodified program, from its command line to a file of what it wrote.
#pragma once

#include <string>
#include <vector>

#include "launch/launch.hpp"

namespace sametick::harness {

// The words to execute for the command line of --program. If it has a pipe, a redirection or the like, those
// are a shell's.
[[nodiscard]] std::vector<std::string> program_command(const std::string& line);

// Whether any of these has this placeholder: "{log}" or "{seed}".
[[nodiscard]] bool has_placeholder(const std::vector<std::string>& words, std::string_view placeholder);

// The text with `to` in place of each `from`, which must not be empty.
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

// In the folder of a run: its standard output, or its log.
constexpr const char* kOutputName = "/output";

// Runs the launcher's command as the plan says, and leaves its output in `folder`, which is new. If it wrote
// no log, there is no such file. `log` is the value of --log, or empty. Throws a RunFailure unless the
// program exits with 0, and a RunError if it cannot be started.
[[nodiscard]] Reply run_program(const Launcher& launcher, const Plan& plan, const std::string& log,
                                const std::string& folder);

}  // namespace sametick::harness
