// The smallest simulation, and the workload of the benchmarks: things drift, and their health cycles.
#pragma once

#include <array>
#include <cstdint>
#include <sametick/ecs.hpp>

namespace drift {

struct Position {
  float x, y, z;
};
SAMETICK_COMPONENT(Position, x, y, z);

struct Velocity {
  float x, y, z;
};
SAMETICK_COMPONENT(Velocity, x, y, z);

struct Health {
  std::int32_t hp, max;
};
SAMETICK_COMPONENT(Health, hp, max);

// Never written, as much of a real game's state is not.
struct Cold {
  std::array<std::uint32_t, 8> words;
};
SAMETICK_COMPONENT(Cold, words);

// A system's parameters say what it touches: this one writes Position and reads Velocity.
inline constexpr auto kMove = [](Position& position, const Velocity& velocity, const sametick::Time& time) {
  position.x += velocity.x * time.dt;
  position.y += velocity.y * time.dt;
  position.z += velocity.z * time.dt;
};

inline constexpr auto kRegen = [](Health& health) { health.hp = health.hp > 0 ? health.hp - 1 : health.max; };

inline void set_up(sametick::World& world, int entities) {
  // They share nothing, so they need no order, and can run side by side.
  world.system("Move", kMove);
  world.system("Regen", kRegen);

  world.declare<Cold>();
  sametick::RandomStream random = world.random().stream("start");
  for (int i = 0; i < entities; ++i) {
    const Position position{random.uniform(-100, 100), random.uniform(-100, 100), random.uniform(-100, 100)};
    const Velocity velocity{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    const Health health{random.between(0, 100), 100};
    world.spawn(position, velocity, health, Cold{{static_cast<std::uint32_t>(i)}});
  }
}

}  // namespace drift
