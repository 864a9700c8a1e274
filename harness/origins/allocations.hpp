// Finds the memory whose contents or addresses matter, by varying only some of it.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Both throw a RunError if a run fails, or the time is up.
// If the source cannot pause, there is only the line that allocates.
void find_guilty_allocations(const Search& search, Origin::Kind kind);
void find_unset_local(const Search& search);

}  // namespace sametick::harness
