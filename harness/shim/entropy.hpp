// The simulation's entropy: a function of the tick, the thread, and how often that thread has drawn in the
// tick.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sametick::harness::shim {

void draw_entropy(void* into, std::size_t size, const char* function);

// A number that is the same all through a run, as a process id is.
std::uint64_t draw_lasting_number(const char* function);

}  // namespace sametick::harness::shim
