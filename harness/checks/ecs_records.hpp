// Our ECS records sets of components as hashes of their names: for the owner of each page of entities, and in
// commands that wait to play. So those records change with a name, although the game behaves as before.
#pragma once

#include <string>
#include <vector>

#include "compare/divergence.hpp"

namespace sametick::harness {

// Whether a component was added, removed or renamed, and such a record is among those that differ.
[[nodiscard]] bool differs_in_hashed_names(const Schema& before, const Schema& after,
                                           const std::vector<std::string>& differing);
// `schema` with those records marked local.
[[nodiscard]] Schema without_hashed_names(Schema schema);

// Whether the pages of entities differ from the divergence on, and the first states of the two traces from
// there have as many entities, in pages that are shared out differently among sets of components.
[[nodiscard]] bool entity_ids_moved(const std::string& path_a, const std::string& path_b,
                                    const Divergence& divergence);

}  // namespace sametick::harness
