// How much of the machine this process may use. In a container, that is less than the machine has.
#pragma once

#include <cstdint>
#include <string>

namespace sametick::harness {

// `root` holds the folders proc and sys.

// The cores of its affinity mask, or fewer if a control group has a quota. At least 1.
[[nodiscard]] unsigned usable_cores(const std::string& root = "");
// The memory that is free now, or less if a control group has a limit. 0 if that is not known.
[[nodiscard]] std::uint64_t usable_memory_bytes(const std::string& root = "");

}  // namespace sametick::harness
