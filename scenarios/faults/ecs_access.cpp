// Games on sametick's ECS that reach state by a side door: another job's entity, the presentation, a system's
// own member. The kept pointer only looks like one.
#include <atomic>
#include <memory>
#include <sametick/simulation.hpp>

#include "dice.h"

namespace {
using namespace sametick;

struct Position {
  float x;
};
SAMETICK_COMPONENT(Position, x);

struct Follower {
  Entity leader;
  float seen_at;
};
SAMETICK_COMPONENT(Follower, leader, seen_at);

// Each bird steers to a neighbour that another job may have moved already.
void moving_neighbours(World& world, Setup& setup) {
  if (setup.param("fixed", false)) {
    world
        .system("Look",
                [](Follower& bird, Lookup<const Position> all) { bird.seen_at = all.get(bird.leader).x; })
        .parallel();
    world.system("Follow", [](Position& at, const Follower& bird) { at.x += (bird.seen_at - at.x) / 8; })
        .after("Look")
        .parallel();
  } else {
    world
        .system("Follow", [](Position& at, const Follower& bird,
                             Lookup<const Position> all) { at.x += (all.get(bird.leader).x - at.x) / 8; })
        .parallel();
  }
  RandomStream random = world.random().stream("start");
  Entity leader = world.spawn(Position{0});
  const int birds = setup.param("birds", 200, 0, 100'000);
  for (int i = 0; i < birds; ++i)
    leader = world.spawn(Position{random.uniform(-50, 50)}, Follower{leader, 0});
}

struct Shopper {
  std::uint32_t ticket;
};
SAMETICK_COMPONENT(Shopper, ticket);

struct Counter {
  std::atomic<std::uint32_t> next_ticket = 0;
};

// Parallel jobs take tickets from an atomic counter, which ends at the same number in any order.
void atomic_tickets(World& world, Setup& setup) {
  const auto counter = std::make_shared<Counter>();
  world.system("Open",
               [counter](const Time& time) { counter->next_ticket = static_cast<std::uint32_t>(time.tick); });
  const auto queue = [counter, fixed = setup.param("fixed", false)](Entity entity, Shopper& shopper) {
    shopper.ticket = fixed ? counter->next_ticket + entity.index : counter->next_ticket++;
  };
  world.system("Queue", queue).after("Open").parallel();
  for (int shopper = 0; shopper < 6; ++shopper) world.spawn(Shopper{});
}

struct Luck {
  std::uint64_t state;
};
SAMETICK_COMPONENT(Luck, state);

struct Tree {
  std::int32_t shape;
};
SAMETICK_COMPONENT(Tree, shape);

struct Ghost {
  std::int32_t shape;
};
SAMETICK_LOCAL_COMPONENT(Ghost, shape);

std::int32_t roll_shape(Luck& luck) {
  Dice dice{luck.state};
  const std::int32_t shape = roll_below(&dice, 12);
  luck.state = dice.state;
  return shape;
}

// While the second player holds a tree, a ghost shows it. The ghost gets its shape as a real tree does: from
// the game's one generator.
void placement_preview(World& world, Setup& setup) {
  setup.players(2);
  setup.button("hold");
  world.declare<Tree>();
  world.set_singleton(Luck{world.random().stream("luck").bits()});
  world.set_singleton(Ghost{});
  world.system("Plant", [](Single<Luck> luck, Commands commands, const Time& time) {
    if (time.tick % 10 == 0) commands.spawn(Tree{roll_shape(*luck)});
  });
  world
      .system("Preview",
              [fixed = setup.param("fixed", false)](Single<Ghost> ghost, Single<Luck> luck,
                                                    Single<const Viewer> viewer, Input input) {
                Luck copy = *luck;
                if (input.down("hold", viewer->player)) ghost->shape = roll_shape(fixed ? copy : *luck);
              })
      .in(Presentation);
}

struct Sentry {
  std::uint32_t owner;
  std::int32_t alarms;
};
SAMETICK_COMPONENT(Sentry, owner, alarms);

// The alarm began as a sound, which only the owner hears. It has since become a rule.
void viewer_alarm(World& world, Setup& setup) {
  setup.players(2);
  world.system("Watch", [fixed = setup.param("fixed", false)](Sentry& sentry, Single<const Viewer> viewer,
                                                              Random random) {
    if (random.stream("intruder").chance(0.2F) && (fixed || sentry.owner == viewer->player)) ++sentry.alarms;
  });
  for (const std::uint32_t owner : {0U, 1U}) world.spawn(Sentry{owner, 0});
}

struct Train {
  float distance;
  std::int32_t wagons;
};
SAMETICK_COMPONENT(Train, distance, wagons);

// The top speed is lowered as each wagon is coupled. It is not saved, and after a load it is worked out from
// the number of wagons, by a formula that is nearly the same.
struct Drive {
  static constexpr const char* kName = "Drive";
  bool fixed = false;
  float top_speed = 0;

  void update(Train& train, const Time& time) {
    if (fixed || top_speed == 0) top_speed = 30 * (1 - 0.05F * static_cast<float>(train.wagons));
    if (time.tick % 40 == 0) {
      ++train.wagons;
      top_speed *= 0.95F;
    }
    train.distance += top_speed * time.dt;
  }
};

void cached_top_speed(World& world, Setup& setup) {
  world.system(Drive{.fixed = setup.param("fixed", false)});
  world.spawn(Train{world.random().stream("start").uniform(0, 10), 0});
}

struct Wallet {
  std::int32_t coins;
};
SAMETICK_COMPONENT(Wallet, coins);

// To save a look-up, payday keeps a pointer to the wallet, which stays valid as nothing is spawned later.
void kept_pointer(World& world, Setup& /*setup*/) {
  const Entity player = world.spawn(Wallet{world.random().stream("start").between(0, 99)}, Position{});
  Wallet* kept = &world.get<Wallet>(player);
  world.system("Walk", [](Position& position) { position.x += 1; });
  world
      .system("Payday",
              [kept](World& own) {
                if (own.time().tick % 25 == 0) kept->coins += 10;
              })
      .after("Walk");
}

const Registration kMovingNeighbours("moving-neighbours", "a job reads what others move", moving_neighbours);
const Registration kPlacementPreview("placement-preview", "a preview rolls the game's dice",
                                     placement_preview);
const Registration kAtomicTickets("atomic-tickets", "jobs number themselves as they come", atomic_tickets);
const Registration kViewerAlarm("viewer-alarm", "a rule asks who is watching", viewer_alarm);
const Registration kCachedTopSpeed("cached-top-speed", "a cache is rebuilt differently", cached_top_speed);
const Registration kKeptPointer("kept-pointer", "a system writes through a kept pointer", kept_pointer);

}  // namespace
