// Uses one world from this program and from the plug-in that its argument names.
#include <dlfcn.h>

#include <cstdio>

#include "game.hpp"

using namespace sametick;

namespace game {

struct Armour {
  std::int32_t weight;
};
SAMETICK_COMPONENT(Armour, weight);

}  // namespace game

namespace {

void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

}  // namespace

int main(int argc, char** argv) try {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  require(library != nullptr, "the plug-in loads");
  const auto& plugin = *static_cast<const game::Plugin*>(dlsym(library, "kPlugin"));

  World world;
  const Entity hero = world.spawn(game::Health{0}, game::Armour{1});
  world.declare<game::Wound>();
  world.system<game::Heal>();
  plugin.set_up(world, hero);
  world
      .system("Bleed",
              [](game::Health& health, EventReader<game::Wound> wounds) {
                for (const game::Wound& wound : wounds) health.points -= wound.depth;
              })
      .after("Strike");
  Snapshot saved;
  plugin.save(world, saved);
  world.tick();
  require(world.get<const game::Health>(hero).points == 8, "systems of both modules use the same components");
  require(world.query<const game::Wound>().count() == 1, "the plug-in's commands play");
  world.restore(saved);
  require(world.get<const game::Health>(hero).points == 10, "one module restores what the other saved");

  bool is_refused = false;
  try {
    plugin.use_another_armour(world);
  } catch (const std::runtime_error&) {
    is_refused = true;
  }
  require(is_refused, "another version of a struct is refused");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "failed: %s\n", error.what());
  return 1;
}
