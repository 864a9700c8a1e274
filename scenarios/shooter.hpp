// The rules of a two-player shooter, which a server and its clients share, and the clients' presentation.
// It shows a fixed pipeline, an event bus, timers, a destruction queue and a stateful system.
#pragma once

#include <array>
#include <cstdint>
#include <sametick/ecs.hpp>

namespace shooter {
using namespace sametick;

inline constexpr std::uint32_t kPlayers = 2;

struct Position {
  Vec2 at;
};
SAMETICK_COMPONENT(Position, at);

struct Velocity {
  Vec2 linear;
};
SAMETICK_COMPONENT(Velocity, linear);

struct Ship {
  std::uint32_t player;
  float climb = 0;
  bool trigger = false;
  std::int32_t reload_ticks = 0;
};
SAMETICK_COMPONENT(Ship, player, climb, trigger, reload_ticks);

struct Enemy {
  std::int32_t hp = 2;
};
SAMETICK_COMPONENT(Enemy, hp);

struct Shot {
  std::uint32_t player;
};
SAMETICK_COMPONENT(Shot, player);

struct Lifetime {
  std::int32_t ticks_left;
};
SAMETICK_COMPONENT(Lifetime, ticks_left);

struct Score {
  std::array<std::int32_t, kPlayers> kills;
};
SAMETICK_COMPONENT(Score, kills);

struct Wave {
  std::int32_t number, ticks_to_next;
};
SAMETICK_COMPONENT(Wave, number, ticks_to_next);

// Events.

struct Hit {
  Entity shot, enemy;
  std::uint64_t tick;
};
SAMETICK_COMPONENT(Hit, shot, enemy, tick);

struct Doomed {
  Entity entity;
};
SAMETICK_COMPONENT(Doomed, entity);

inline void read_inputs(Ship& ship, Input input) {
  ship.climb = input.axis("climb", ship.player);
  ship.trigger = input.down("fire", ship.player);
}

inline void fly_ships(Ship& ship, const Position& position, Velocity& velocity, Commands commands) {
  velocity.linear = {0, 8 * ship.climb};
  if (ship.reload_ticks > 0) --ship.reload_ticks;
  if (!ship.trigger || ship.reload_ticks > 0) return;
  ship.reload_ticks = 6;
  commands.spawn(Shot{ship.player}, position, Velocity{{30, 0}}, Lifetime{60});
}

inline void hunt(With<Enemy>, const Position& position, Velocity& velocity,
                 Query<const Position, With<Ship>> ships) {
  Vec2 nearest{-1000, 0};
  for (const Position& ship : ships) {
    if (length(ship.at - position.at) < length(nearest)) nearest = ship.at - position.at;
  }
  velocity.linear = normalized(nearest) * 5;
}

inline void move(Position& position, const Velocity& velocity, const Time& time) {
  position.at += velocity.linear * time.dt;
}

inline void collide(Entity shot, With<Shot>, const Position& position,
                    Query<Entity, const Position, With<Enemy>> enemies, EventWriter<Hit> hits,
                    const Time& time) {
  for (const auto& [enemy, place] : enemies) {
    if (length(place.at - position.at) < 1) return hits.send({shot, enemy, time.tick});
  }
}

inline void damage(EventReader<Hit> hits, Lookup<const Shot> shots, Lookup<Enemy> enemies,
                   Single<Score> score, EventWriter<Doomed> doomed) {
  for (const Hit& hit : hits) {
    doomed.send({hit.shot});
    if (--enemies.get(hit.enemy).hp != 0) continue;
    ++score->kills.at(shots.get(hit.shot).player);
    doomed.send({hit.enemy});
  }
}

inline void run_timers(Entity entity, Lifetime& lifetime, EventWriter<Doomed> doomed) {
  if (--lifetime.ticks_left <= 0) doomed.send({entity});
}

// The one place where things die. One that is doomed twice is destroyed once.
inline void destroy_doomed(EventReader<Doomed> queue, Commands commands) {
  for (const Doomed& doomed : queue) commands.destroy(doomed.entity);
}

struct Spawner {
  static constexpr std::string_view kName = "Spawns";

  void init(World& world) {
    for (std::uint32_t player = 0; player < kPlayers; ++player)
      ships[player] = world.spawn(Ship{player}, Position{{0, player == 0 ? -5.0F : 5.0F}}, Velocity{});
  }

  void update(State<Wave> wave, Random random, Commands commands) {
    if (--wave->ticks_to_next > 0) return;
    *wave = {wave->number + 1, 80};
    RandomStream lanes = random.stream("lanes");
    for (int i = 0; i < 2 + wave->number % 8; ++i)
      commands.spawn(Enemy{}, Position{{25, lanes.uniform(-10, 10)}}, Velocity{}, Lifetime{400});
  }

  void shutdown(World& world) {
    for (const Entity ship : ships) {
      if (world.alive(ship)) world.destroy(ship);
    }
  }

  std::array<Entity, kPlayers> ships;  // The same in every world, and never changed after init.
};

inline void add_rules(World& world) {
  world.declare_input("climb");
  world.declare_input("fire");
  world.set_singleton(Score{});

  // They run in the order in which they are written here.
  world.group(FixedStep).chained();
  world.system("Inputs", read_inputs);
  world.system("Ships", fly_ships);
  world.system("AI", hunt);
  world.system("Movement", move);
  world.system("Collisions", collide);
  world.system("Damage", damage);
  world.system("Timers", run_timers);
  world.system("Destruction", destroy_doomed);
  world.system<Spawner>();
}

// What one player sees and hears. A local singleton is in no snapshot, so corrections leave it alone.
struct Screen {
  std::array<Vec2, kPlayers> ships;
  float flame;
  std::int32_t sounds;
  std::uint64_t heard_to_tick;
  std::int32_t own_kills;
};
SAMETICK_LOCAL_COMPONENT(Screen, ships, flame, sounds, heard_to_tick, own_kills);

inline void add_presentation(World& world) {
  // A ship glides to where a correction has put it.
  const auto smooth = [](const Ship& ship, const Position& position, Single<Screen> screen) {
    Vec2& shown = screen->ships.at(ship.player);
    shown = lerp(shown, position.at, 0.25F);
  };
  const auto animate = [](Single<Screen> screen, const Time& time) { screen->flame += time.dt; };
  const auto render = [](const World& own, Single<const Screen> screen) {
    const auto draw = [&](Vec2 at, float size) { own.draw_line({{at.x, at.y, 0}, {at.x - size, at.y, 0}}); };
    for (const Vec2 ship : screen->ships) draw(ship, 2 + math::sin(20 * screen->flame));
    for (const Position& position : own.query<const Position, Without<Ship>>()) draw(position.at, 1);
  };
  // Ticks that are run again after a correction send their events again.
  const auto play_sounds = [](EventReader<Hit> hits, Single<Screen> screen, const Time& time) {
    for (const Hit& hit : hits) screen->sounds += hit.tick > screen->heard_to_tick ? 1 : 0;
    screen->heard_to_tick = time.tick;
  };
  const auto overlay = [](Single<const Score> score, Single<const Viewer> viewer, Single<Screen> screen) {
    screen->own_kills = score->kills.at(viewer->player);
  };

  world.set_singleton(Screen{});
  world.group(Presentation).chained().waive(Lint::SingletonWriters);  // Each has its own fields of Screen.
  world.system("Smooth", smooth).in(Presentation);
  world.system("Animate", animate).in(Presentation);
  world.system("Render", render).in(Presentation);
  world.system("Audio", play_sounds).in(Presentation);
  world.system("Overlay", overlay).in(Presentation);
}

}  // namespace shooter
