// Finds the variable through which jobs affect each other, local variables included.
//
// Two runs make a batch's jobs one at a time, in opposite orders, and pause before the last job. What differs
// there, and matters, is either shared, or only the result of one job. What that job read may be equal again
// by then, as a generator or a set of claims is. So the runs pause once more, just before that job, and the
// search looks for what decides its result.
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Throws a RunError if a run fails, or the time is up.
void find_shared_variable(const Search& search);

}  // namespace sametick::harness
