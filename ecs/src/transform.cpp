#include "sametick/transform.hpp"

#include "fail.hpp"

namespace sametick {

// Each entity works down from its root and reads no other's result, so no order of visiting is needed.
void propagate_transforms(Entity entity, WorldTransform& result, With<Transform>,
                          Lookup<const Transform> transforms, Lookup<const Parent> parents) {
  constexpr std::size_t kParentsMax = 256;
  std::array<const Transform*, kParentsMax + 1> chain;
  std::size_t length = 0;
  for (Entity link = entity; transforms.contains(link);) {
    if (length == chain.size()) {
      detail::fail({"the Parent of ", detail::name_of(entity), " leads into a cycle, or through more than ",
                    std::to_string(kParentsMax), " others"});
    }
    chain[length++] = &transforms.get(link);
    link = parents.contains(link) ? parents.get(link).entity : Entity{};
  }
  for (std::size_t i = length; i-- > 0;) {
    const Transform& local = *chain[i];
    if (i + 1 == length) {
      result = {local.position, local.rotation, local.scale};
    } else {
      result = {result.position + result.rotation * (local.position * result.scale),
                result.rotation * local.rotation, result.scale * local.scale};
    }
  }
}

}  // namespace sametick
