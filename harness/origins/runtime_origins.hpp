// Origins in a program that runs in a language's runtime, where the machine's memory and code say nothing of
// the user's. The runtime lists variables and follows lines (see <sametick/runtime.h>).
#pragma once

#include "origins/search.hpp"

namespace sametick::harness {

// Adds the variables whose values, copied from the good run, remove the divergence. If there are none, it
// adds lines that are only suspects. Throws a RunError if a run fails, or the time is up.
void find_runtime_origins(const Search& search, const std::string& topic);

}  // namespace sametick::harness
