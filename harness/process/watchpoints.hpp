// The CPU's watchpoints, on the calling thread. They cost nothing until one is hit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "process/own_memory.hpp"

namespace sametick::harness {

enum class WatchFor : std::uint8_t { kWrites, kReadsAndWrites };

// Calls `on_hit` with the range's address, in a signal handler, right after each such access. The handler has
// a roomy stack of its own. Of each range, only what lies in its first aligned word is watched. A CPU takes
// about four ranges in all, and all have the last handler given. Returns why it can take none, or nothing.
[[nodiscard]] std::string start_watching(const std::vector<MemoryRange>& ranges, WatchFor accesses,
                                         void (*on_hit)(std::uint64_t address));
// Safe in a signal handler.
void stop_watching();

}  // namespace sametick::harness
