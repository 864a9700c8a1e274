// Parents and children, for those who want them: world.system("Transforms", propagate_transforms).
#pragma once

#include "sametick/hierarchy.hpp"

namespace sametick {

// Relative to the entity's Parent. Without one, or if that is gone or has no Transform, relative to the
// world.
struct Transform {
  Vec3 position{};
  Quat rotation{};
  float scale = 1;
};
SAMETICK_COMPONENT(Transform, position, rotation, scale);

struct WorldTransform {
  Vec3 position{};
  Quat rotation{};
  float scale = 1;
};
SAMETICK_COMPONENT(WorldTransform, position, rotation, scale);

// A system that sets the WorldTransform of each entity that has one and a Transform. It may be parallel. Each
// parent's transform is applied before its child's, whatever the order of the entities. Throws WorldError on
// a chain of more than 256 parents, as a cycle makes.
void propagate_transforms(Entity entity, WorldTransform& result, With<Transform>,
                          Lookup<const Transform> transforms, Lookup<const Parent> parents);

}  // namespace sametick
