// Whatever a system needs to carry from one tick to the next lives in a table named after it.
#pragma once

#include "node_tree.hpp"

namespace sametick::detail {

struct BoundSystems {
  std::vector<Node*> event_readers;
  std::vector<Node*> queue_owners;  // Systems whose commands may outlast a tick.
};

// Makes or finds each node's tables, and points the node at them. The tree must be sorted. Fails if a system
// plays its commands in a group that does not exist.
BoundSystems bind_tables(Storage& storage, const NodeTree& tree);

}  // namespace sametick::detail
