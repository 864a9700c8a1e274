// Blame when only one of the two runs could be watched system by system, as against a player's dump.
#pragma once

#include <string>

#include "compare/result.hpp"

namespace sametick::harness {

// Both traces have the state of the divergent tick, and one is a probe of it. Names the system if what it
// changed singles it out, and otherwise lists the systems that may be guilty.
void name_suspects(const std::string& trace_a, const std::string& trace_b, bool is_a_probed,
                   const std::vector<std::string>& ignore, Finding& finding);

}  // namespace sametick::harness
