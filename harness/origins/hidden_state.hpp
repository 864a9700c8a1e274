// Finds the variable behind a divergence by experiment. Both runs pause before the tick that diverges. What
// differs between them is copied from the good run into forks of the bad one, first all of it and then less
// and less, for as long as the tick still comes out right. Watchpoints then find the lines.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Adds to the finding's `origins` and `unread`. Throws a RunError if a run fails, or the time is up.
void find_hidden_state(const DivergingRuns& runs, Finding& finding);

}  // namespace sametick::harness
