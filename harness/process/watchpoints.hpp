// The CPU's watchpoints, on the calling thread. They cost nothing until one is hit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "process/own_memory.hpp"

namespace sametick::harness {

enum class WatchFor : std::uint8_t { kWrites, kReadsAndWrites };

// Calls `on_hit` in a signal handler, right after each such access. Of each range, only what lies in its
// first aligned word is watched, and a CPU takes about four ranges. Returns why it can take none, or nothing.
[[nodiscard]] std::string start_watching(const std::vector<MemoryRange>& ranges, WatchFor accesses,
                                         void (*on_hit)());
// Safe in a signal handler.
void stop_watching();

}  // namespace sametick::harness
