// A recorded analogue stick changes on nearly every tick, and a span for each change would not fit in memory.
// So an input that changes often becomes one span, with a cell of a few bytes for each tick.
#pragma once

#include <vector>

#include "scenario/scenario.hpp"

namespace sametick::harness {

// The same inputs, in fewer spans where that saves memory. Spans of one input and player must ascend.
[[nodiscard]] std::vector<InputSpan> pack_inputs(std::vector<InputSpan> spans);

// The value of a packed span on one of its ticks.
[[nodiscard]] Literal packed_input_at(const InputSpan& span, Tick tick);

}  // namespace sametick::harness
