// Where a walk through a paused run begins, and the types of what it finds.
#pragma once

#include "origins/search.hpp"
#include "origins/walk.hpp"

namespace sametick::harness {

// Lists what differs between the two runs, which may be one and the same. Adds to `unread` what it could not
// look into.
[[nodiscard]] Walked walk_program(ProgramTypes& types, PausedRun& good, PausedRun& bad,
                                  Counterparts& counterparts, std::vector<std::string>& unread);

}  // namespace sametick::harness
