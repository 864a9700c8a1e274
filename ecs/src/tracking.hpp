// Gained and Lost. Each system that asks has a table of the entities that it last saw with the component, and
// is given the difference. So adding and removing components costs nothing more, and the order in which that
// happened cannot show.
#pragma once

#include "node.hpp"

namespace sametick::detail {

// Fills the lists of the node's trackers, before it runs.
void find_changes(Storage& storage, Node& node);
// Notes that it has run, and so has seen them.
void mark_changes_seen(Node& node);

}  // namespace sametick::detail
