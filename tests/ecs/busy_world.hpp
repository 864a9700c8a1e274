// A world that uses every kind of state, and every way of running in parallel, at once.
#pragma once

#include "support.hpp"

namespace sametick::test {

void set_up_busy_world(World& world, int entities = 1500);

// The state after each of the next ticks.
std::vector<Bytes> history_of(World& world, int ticks);

}  // namespace sametick::test
