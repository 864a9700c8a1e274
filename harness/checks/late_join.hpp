// The part of `restore` for a simulation whose saves are complete: it loads them into processes that were set
// up for another match, as a player who joins late does. Whatever set-up took from the seed or a parameter,
// and the load leaves as it was, is then wrong.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

// Adds trials that load some of these saves, which ascend. It adds none unless the saves are declared
// complete.
void add_late_joins(Lab& lab, const std::vector<Checkpoint>& saves, Trials& trials);

// Cuts the other match of a failed trial down to the one difference that it needs, or to none.
void narrow_late_join(Lab& lab, Trial& failed, Diagnosis& diagnosis);

}  // namespace sametick::harness
