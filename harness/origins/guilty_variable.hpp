// Gives the variables that an experiment found guilty their names, their values and their lines.
#pragma once

#include "origins/paused_pair.hpp"

namespace sametick::harness {

// At most kOriginsMax. A read in `reading_system` is preferred to an earlier one elsewhere.
[[nodiscard]] std::vector<Origin> origins_of(const Search& search, PausedPair& pair,
                                             const std::vector<Subset>& guilty,
                                             const std::string& reading_system);

}  // namespace sametick::harness
