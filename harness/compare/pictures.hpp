// What the HTML page draws: how a divergence spreads, and where the entities are.
#pragma once

#include <vector>

#include "compare/divergence.hpp"

namespace sametick::harness {

// Pictures are taken of each of the first ticks after a divergence, and then ever more rarely.
[[nodiscard]] bool is_pictured(Tick ticks_after_divergence);
constexpr Tick kPicturedTicks = 512;

void add_picture(Tick tick, StateRef a, StateRef b, Divergence& divergence);

}  // namespace sametick::harness
