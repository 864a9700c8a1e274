// Works out the order of the tree.
#pragma once

#include "node.hpp"

namespace sametick::detail {

// Links the nodes into a tree under the first, and orders and batches each group's members. Gives the whole
// tree in running order. Throws on what cannot be ordered.
std::vector<Node*> resolve_tree(const Nodes& nodes, std::vector<LintFinding>& dropped_edges);

// Has a group's members run by ascending rank, which is given for each node id.
void reorder_members(Node& group, std::span<const std::size_t> ranks);

// "A -> B -> A".
std::string cycle_text(std::span<const Node* const> cycle);

}  // namespace sametick::detail
