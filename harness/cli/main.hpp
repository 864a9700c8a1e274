#pragma once

namespace sametick::harness {

[[nodiscard]] bool names_a_command(int argc, char** argv);
// Returns the exit code.
int command_line_main(int argc, char** argv);

}  // namespace sametick::harness
