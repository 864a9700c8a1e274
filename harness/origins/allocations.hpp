// Finds the allocations whose blocks matter, by moving or filling only the blocks of some lines at a time.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Adds to the finding's `origins`. Throws a RunError if the time is up.
void find_guilty_allocations(const DivergingRuns& runs, Finding& finding);

}  // namespace sametick::harness
