#pragma once

#include <string>
#include <vector>

#include "launch/calling_program.hpp"

namespace sametick::harness {

// Carries out a command line, whose first word is the program's name. Reports any error, and returns the exit
// code.
[[nodiscard]] int run_command(CallingProgram& caller, const std::vector<std::string>& words);

}  // namespace sametick::harness
