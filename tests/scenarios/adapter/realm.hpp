// A world with every kind of field, map and command. EDIT in the environment stands for a change to its code.
#pragma once

#include <cstdlib>
#include <optional>
#include <sametick/grid.hpp>
#include <sametick/list.hpp>
#include <sametick/player_commands.hpp>

namespace realm {

using namespace sametick;

enum class Soil : std::int16_t { Void = -1, Sand = 0, Lava = 9000 };
SAMETICK_ENUM(Soil, Void, Sand, Lava);

struct Plot {
  Soil soil;
  std::uint8_t depth;
};
SAMETICK_COMPONENT(Plot, soil, depth);

struct Atlas {
  Plot plots[128][128];
};
SAMETICK_COMPONENT(Atlas, plots);

struct Chunk {
  std::array<Plot, 3000> plots;
};
SAMETICK_COMPONENT(Chunk, plots);

struct Hero {
  char tag[8];
  Text<8> name;
  std::optional<Entity> foe;
  std::optional<Vec2> goal;
  List<Plot, 3> seen;
};
SAMETICK_COMPONENT(Hero, tag, name, foe, goal, seen);

struct Clue {
  std::optional<std::int32_t> page;
};
SAMETICK_COMPONENT(Clue, page);

struct Rally {
  List<Entity, 4> heroes;
  List<Vec2, 2> path;
  Soil soil = Soil::Lava;
  std::int8_t strength = 3;
  Text<4> cry;
};
SAMETICK_COMPONENT(Rally, heroes, path, soil, strength, cry);

struct Ledger {
  std::int32_t ticks, rallies, heroes, strength;
};
SAMETICK_COMPONENT(Ledger, ticks, rallies, heroes, strength);

// What no save holds: the number of rallies of the greatest strength.
struct Grudge {
  static constexpr std::string_view kName = "Grudge";
  bool is_borne = false;
  std::int32_t count = 0;
};

inline void edit(World& world) {
  world.singleton<Atlas>().plots[37][5].soil = Soil::Lava;
  grid_of<Plot>(world).set(299, 2, {Soil::Sand, 7});
  world.query<Hero, Chunk>().each([](Hero& hero, Chunk& chunk) {
    hero = {"bad", "Zoë", Entity{0, 0}, {}, {{Soil::Void, 0}}};
    chunk.plots[2999].depth = 1;
  });
}

inline void set_up(World& world) {
  const std::string change = std::getenv("EDIT") != nullptr ? std::getenv("EDIT") : "";
  world.set_singleton<Atlas>();
  world.set_singleton<Ledger>();
  world.provide(Grudge{change == "grudge"});
  make_grid<Plot>(world, 300, 3);
  world.declare<Buffer<Entity>>();
  world.prefab("Knight", Hero{"sir", "Kay"});
  world.spawn(Hero{"good", "Zoe", {}, {}, {{}}}, Chunk{}, Buffer<Clue>{{}});
  declare_command<Rally>(world).among<Hero>("heroes").range("strength", -2, 5).range("path", 0, 0.1);

  world.group(FixedStep).chained();
  world.system("Obey", [](PlayerCommands<Rally> rallies, Lookup<const Hero> heroes, Single<Ledger> ledger,
                          Service<Grudge> grudge) {
    ledger->ticks += 1 + grudge->count;
    for (const auto& [player, rally] : rallies) {
      ++ledger->rallies;
      ledger->strength = ledger->strength % 1000 * 10 + rally.strength;
      for (const Entity hero : rally.heroes) ledger->heroes += heroes.contains(hero) ? 1 : -100;
      grudge->count += grudge->is_borne && rally.strength == 5 ? 1 : 0;
    }
  });
  world.system("Edit", [change](World& own) {
    if (change == "cells" && own.time().tick == 3) edit(own);
    if (change != "litter") return;
    // Leaves other bytes behind, and no other state.
    own.query<Hero, Buffer<Clue>>().each([](Hero& hero, Buffer<Clue>& clues) {
      hero.goal = Vec2{1, 2};
      hero.goal.reset();
      clues[0].page = 5;
      clues[0].page.reset();
    });
  });
}

}  // namespace realm
