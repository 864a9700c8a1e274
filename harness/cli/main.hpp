#pragma once

namespace sametick::harness {

// Returns the exit code.
int command_line_main(int argc, char** argv);

}  // namespace sametick::harness
