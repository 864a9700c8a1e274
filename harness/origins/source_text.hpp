// What the user's source files add to an origin, where they are at hand.
#pragma once

#include "compare/result.hpp"

namespace sametick::harness {

// Compilers make one instruction of stores to neighbouring members, and one call of a sine and a cosine. That
// gets the line of only one of them, or of none. These two move such a place to the nearby line that it
// stands for.
void correct_merged_call(GuiltyCall& call);
void correct_merged_writes(Origin& origin);

// Fills the `source` of each place. Reports get published, so nothing is quoted from outside the working
// folder, not even through a link.
void quote_lines(Finding& finding);

}  // namespace sametick::harness
