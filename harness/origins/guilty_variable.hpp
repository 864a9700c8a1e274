// From two paused runs to the variables that matter, with their names, values and lines.
#pragma once

#include "origins/paused_pair.hpp"

namespace sametick::harness {

struct Guilty {
  std::vector<Origin> origins;  // None if the pair does not diverge, or if copying cures nothing.
  Difference first;             // What the first origin stands for.
};

// Of several systems that read a variable, `reading_system` gets its line named.
[[nodiscard]] Guilty find_guilty(const Search& search, PausedPair& pair, const std::string& reading_system);

}  // namespace sametick::harness
