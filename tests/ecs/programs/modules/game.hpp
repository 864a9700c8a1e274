// What a program and its plug-in share. Each has hidden visibility, and its own copy of the runtime.
#pragma once

#include <sametick/ecs.hpp>

namespace game {

struct Health {
  std::int32_t points;
};
SAMETICK_COMPONENT(Health, points);

struct Wound {
  std::int32_t depth;
};
SAMETICK_COMPONENT(Wound, depth);

struct Heal {
  static constexpr std::string_view kName = "Heal";
  static void update(Health& health) { ++health.points; }
};

struct Plugin {
  void (*set_up)(sametick::World& world, sametick::Entity hero);
  void (*save)(sametick::World& world, sametick::Snapshot& into);
  void (*use_another_armour)(sametick::World& world);
};

}  // namespace game
