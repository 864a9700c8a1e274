#pragma once

#include "sametick/ecs.hpp"

namespace sametick {

// Makes its entity a child of another. A prefab's children get one, and it can be added like any component.
// `destroy_with_children` follows it. After a plain `destroy` the children live on, with a stale handle here.
struct Parent {
  Entity entity{};
};
SAMETICK_COMPONENT(Parent, entity);

}  // namespace sametick
