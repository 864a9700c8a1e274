// Decides where to pause the two runs, in the search for the variable behind their divergence.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Both throw a RunError if a run fails, or the time is up.
void find_hidden_state(const Search& search);
// For jobs that run in turn: finds what depends on their order while they run, local variables included.
void find_shared_variable(const Search& search);

}  // namespace sametick::harness
