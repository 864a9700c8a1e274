#pragma once

#include "world_schema.hpp"

namespace sametick::detail {

// Carries out one line of a scenario's script. Throws WorldError if the world cannot take it.
void apply_edit(sametick_edit& edit, World& world, const WorldSchema& schema);

}  // namespace sametick::detail
