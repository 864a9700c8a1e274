// Decides where to pause the two runs, in the search for the variable behind their divergence.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Throws a RunError if a run fails, or the time is up.
void find_hidden_state(const Search& search);

}  // namespace sametick::harness
