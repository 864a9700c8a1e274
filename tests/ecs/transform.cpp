#include "sametick/transform.hpp"

#include "support.hpp"

namespace sametick::test {
namespace {

// Children have the lower indices, so a plain pass in order of index would see stale parents.
struct Hierarchy : testing::Test {
  Hierarchy() {
    world.system("Transforms", propagate_transforms).parallel();
    world.add(hand, Parent{arm});
    world.add(arm, Parent{body});
  }

  Entity part(const Transform& transform) { return world.spawn(transform, WorldTransform{}); }
  float hand_error(Vec3 expected) { return length(world.get<WorldTransform>(hand).position - expected); }

  World world;
  Entity hand = part({.position = {1, 0, 0}});
  Entity arm = part({.position = {2, 0, 0}, .rotation = Quat::around({0, 0, 1}, math::kPi / 2)});
  Entity body = part({.position = {0, 0, 5}, .scale = 10});
};

TEST_F(Hierarchy, OneTickCarriesAParentsTransformToAllItsDescendants) {
  world.tick();
  EXPECT_LT(hand_error({20, 10, 5}), 1e-5F);
  EXPECT_EQ(world.get<WorldTransform>(hand).scale, 10);
}

TEST_F(Hierarchy, AnOrphanIsRelativeToTheWorld) {
  world.destroy(body);
  world.tick();
  EXPECT_LT(hand_error({2, 1, 0}), 1e-5F);
}

TEST_F(Hierarchy, ACycleOfParentsIsAnError) {
  world.add(body, Parent{hand});
  EXPECT_REFUSED(world.tick(), "system Transforms", "the Parent of entity 0 leads into a cycle");
}

}  // namespace
}  // namespace sametick::test
