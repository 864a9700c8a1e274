// What the user's source files add to an origin, where they are at hand.
#pragma once

#include "compare/result.hpp"
#include "process/call_stack.hpp"

namespace sametick::harness {

// Compilers make one instruction of stores to neighbouring members, and one call of a sine and a cosine. That
// gets the line of only one of them, or of none. These two move such a place to the nearby line that it
// stands for.
void correct_merged_call(GuiltyCall& call);
void correct_merged_writes(Origin& origin);

// Clang gives no line to a load that it has moved ahead of its use. This moves such an address on to the
// first code of that function whose line mentions the variable.
void correct_moved_load(CodeAddress& address, const std::string& variable);

// Fills the `source` of each place. Reports get published, so nothing is quoted from outside the working
// folder, not even through a link.
void quote_lines(Finding& finding);

}  // namespace sametick::harness
