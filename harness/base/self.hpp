// What this process asks of the operating system about itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sametick::harness {

[[nodiscard]] std::string own_executable(const std::string& first_argument);
[[nodiscard]] std::optional<std::string> environment_variable(const char* name);
[[nodiscard]] const char* system_name();
[[nodiscard]] std::uint64_t peak_memory_bytes();
// Stops in the debugger. Returns false if none is attached.
bool trap_debugger();

}  // namespace sametick::harness
