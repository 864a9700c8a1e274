// A game on EnTT that knows nothing of sametick: hunters chase prey, which respawns.
#pragma once

#include <cstdint>
#include <entt/entt.hpp>
#include <string>

namespace swarm {

struct Vec2 {
  float x, y;
};
struct Body {
  Vec2 position, velocity;
};
struct Hunter {
  enum class Mood : std::uint8_t { Idle, Chasing };
  std::string name;
  Mood mood = Mood::Idle;
  entt::entity target = entt::null;
};
struct Prey {};
struct Sprite {
  const void* texture = nullptr;
};

struct Dice {
  std::uint64_t state;
  float roll() {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<float>(state >> 54) / 64;
  }
};

inline entt::entity spawn(entt::registry& registry) {
  Dice& dice = registry.ctx().get<Dice>();
  const entt::entity entity = registry.create();
  registry.emplace<Body>(entity, Vec2{dice.roll(), dice.roll()}, Vec2{});
  registry.emplace<Sprite>(entity);
  return entity;
}

inline void populate(entt::registry& registry, std::uint64_t seed) {
  registry.ctx().emplace<Dice>(seed);
  for (const char* name : {"hawk", "kite", "owl"}) registry.emplace<Hunter>(spawn(registry), name);
  for (int count = 0; count < 12; ++count) registry.emplace<Prey>(spawn(registry));
}

// A hunter takes the first prey that it sees, so the order of a view matters.
inline void update(entt::registry& registry, float seconds) {
  for (auto [entity, hunter, body] : registry.view<Hunter, Body>().each()) {
    const bool has_target = registry.valid(hunter.target);
    hunter.mood = has_target ? Hunter::Mood::Chasing : Hunter::Mood::Idle;
    if (!has_target) hunter.target = registry.view<Prey>().back();
    const Vec2 goal = registry.get<Body>(hunter.target).position;
    const Vec2 way{goal.x - body.position.x, goal.y - body.position.y};
    body.velocity = {way.x * 15, way.y * 15};
    if (way.x * way.x + way.y * way.y > 1) continue;
    registry.emplace<Prey>(spawn(registry));
    registry.destroy(hunter.target);
    break;
  }
  for (auto [entity, body] : registry.view<Body>().each()) {
    body.position.x += body.velocity.x * seconds;
    body.position.y += body.velocity.y * seconds;
  }
}

}  // namespace swarm
