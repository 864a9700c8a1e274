// The simulation's entropy: a function of the tick, the thread, and how often that thread has drawn in the
// tick.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace sametick::harness::shim {

void draw_entropy(void* into, std::size_t size, const char* function);

// The process id is entropy too: games mix it into seeds.
pid_t shown_process_id();
// The real id if this is one that was shown; otherwise `id` itself.
pid_t real_process_id(pid_t id);

}  // namespace sametick::harness::shim
