// Rabbits grow hungry, hop to the nearest plant, and starve if they find none.
// It shows systems as classes, dependencies between them, run conditions, and state that a system owns.
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

constexpr float kMeadowSize = 40;
constexpr float kPeckish = 0.3F;

struct Position {
  Vec2 at;
};
SAMETICK_COMPONENT(Position, at);

struct Hunger {
  float level = 0;  // It starves at 1.
  float per_second = 0.2F;
};
SAMETICK_COMPONENT(Hunger, level, per_second);

struct Plant {
  std::int32_t bites = 3;
};
SAMETICK_COMPONENT(Plant, bites);

struct Season {
  float seconds_to_sprout;
  std::int32_t sprouted;
};
SAMETICK_COMPONENT(Season, seconds_to_sprout, sprouted);

struct Diary {
  std::int32_t meals;
};
SAMETICK_COMPONENT(Diary, meals);

Position anywhere(RandomStream& random) {
  return {{random.uniform(0, kMeadowSize), random.uniform(0, kMeadowSize)}};
}

struct Metabolism {
  static constexpr std::string_view kName = "Metabolism";

  void update(Hunger& hunger, const Time& time) { hunger.level += hunger.per_second * time.dt; }
};

struct Forage {
  static constexpr std::string_view kName = "Forage";
  float speed;  // A member is fine for a setting, which never changes.

  void update(Query<const Hunger, Position> rabbits, Query<const Position, With<Plant>> plants,
              const Time& time) {
    rabbits.each([&](const Hunger& hunger, Position& position) {
      if (hunger.level < kPeckish) return;
      Vec2 nearest = position.at;
      float least = 4 * kMeadowSize * kMeadowSize;
      plants.each([&](const Position& plant) {
        const Vec2 gap = plant.at - position.at;
        if (dot(gap, gap) >= least) return;
        least = dot(gap, gap);
        nearest = plant.at;
      });
      position.at = move_towards(position.at, nearest, speed * time.dt);
    });
  }
};

struct Graze {
  static constexpr std::string_view kName = "Graze";

  void update(Entity entity, Plant& plant, const Position& place, Query<Hunger, const Position> rabbits,
              Single<Diary> diary, Commands commands) {
    // Queries go in the order of ids, so the same rabbit gets the last bite every time.
    rabbits.each([&](Hunger& hunger, const Position& position) {
      if (plant.bites <= 0 || hunger.level < kPeckish || position.at != place.at) return;
      hunger.level = 0;
      --plant.bites;
      ++diary->meals;
    });
    if (plant.bites <= 0) commands.destroy(entity);
  }
};

struct Starve {
  static constexpr std::string_view kName = "Starve";

  void update(Entity rabbit, const Hunger& hunger, Commands commands) {
    if (hunger.level >= 1) commands.destroy(rabbit);
  }
};

struct Sprout {
  static constexpr std::string_view kName = "Sprout";

  // Were the countdown a member, no save would hold it, and `restore` and `rollback` would fail.
  void update(State<Season> season, Random random, Commands commands, const Time& time) {
    season->seconds_to_sprout -= time.dt;
    if (season->seconds_to_sprout > 0) return;
    RandomStream seeds = random.stream("seeds");
    season->seconds_to_sprout = seeds.uniform(0.1F, 0.5F);
    ++season->sprouted;
    commands.spawn(Plant{}, anywhere(seeds));
  }
};

void set_up(World& world, Setup& setup) {
  // Where no dependency says otherwise, the order of registration is the contract.
  world.group(FixedStep).chained().drop_cycles();
  world.system<Graze>().after<Forage>().run_if_any<With<Hunger>>();
  world.system<Metabolism>();
  world.system(Forage{.speed = 5}).run_if_any<With<Plant>>();
  world.system<Starve>();
  world.system<Sprout>();

  // A module that needs a system can ask for it again: there is still one. `--set cycle=true` makes this
  // one ask for the impossible, and the schedule then drops a dependency, with a warning.
  if (setup.param("cycle", false)) world.system(Forage{}).after<Graze>();

  world.set_singleton(Diary{});
  RandomStream random = world.random().stream("meadow");
  for (int i = setup.param("rabbits", 30, 0, 100'000); i > 0; --i) {
    const Hunger hunger{.per_second = random.uniform(0.15F, 0.4F)};
    world.spawn(hunger, anywhere(random));
  }
  for (int i = 0; i < 8; ++i) world.spawn(Plant{}, anywhere(random));
}

const Registration kHunger("hunger", "rabbits forage, or starve", set_up);

}  // namespace
