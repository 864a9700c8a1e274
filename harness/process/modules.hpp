#pragma once

#include <map>
#include <string>

namespace sametick::harness {

// For the path of each loaded library, and "" for the program: bytes that change when it is rebuilt.
// Empty except on Linux.
[[nodiscard]] std::map<std::string, std::string> loaded_builds();

// The file that holds the program's own code, to which the loader gives no name. Empty except on Linux.
[[nodiscard]] std::string program_module_path();

// Whether this process holds the runtime of a sanitizer.
[[nodiscard]] bool is_sanitized();

}  // namespace sametick::harness
