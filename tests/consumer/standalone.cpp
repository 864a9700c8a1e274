#include <sametick/ecs.hpp>

int main() {
  sametick::World world;
  const sametick::Entity entity = world.spawn();
  return world.alive(entity) ? 0 : 1;
}
