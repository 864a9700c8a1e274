#pragma once

#include <string>
#include <vector>

namespace sametick::harness {

// What main was given, in UTF-8. On Windows that is in the system's code page, which loses letters.
[[nodiscard]] std::vector<std::string> utf8_arguments(int argc, char** argv);
// The words that this process was started with, whatever `main` has passed on. Empty if they cannot be read.
[[nodiscard]] std::vector<std::string> process_arguments();

}  // namespace sametick::harness
