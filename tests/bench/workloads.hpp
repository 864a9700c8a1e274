// The workloads, written once for every ECS. An implementation is a class with:
//   Handle; spawn(components...), destroy, add, remove<T>, get<T>; declare<T>(), declare_spare_types<N>();
//   system<Components...>(function), tick();
//   keep<Components...>(), which says what the digest covers; touch_all(), and digest().
#pragma once

#include <vector>

#include "base/random.hpp"
#include "cases.hpp"
#include "drift.hpp"

namespace bench {

using drift::Cold;
using drift::Health;
using drift::Position;
using drift::Velocity;
using sametick::Time;
using sametick::harness::SeededRandom;

struct Acceleration {
  float x, y, z;
};
SAMETICK_COMPONENT(Acceleration, x, y, z);

struct Bounds {
  float x, y, z, radius;
};
SAMETICK_COMPONENT(Bounds, x, y, z, radius);

struct Heading {
  float angle, rate;
};
SAMETICK_COMPONENT(Heading, angle, rate);

struct Age {
  float seconds;
};
SAMETICK_COMPONENT(Age, seconds);

struct Mana {
  std::int32_t points;
};
SAMETICK_COMPONENT(Mana, points);

struct Cooldown {
  std::int32_t ticks;
};
SAMETICK_COMPONENT(Cooldown, ticks);

struct Team {
  std::uint32_t number;
};
SAMETICK_COMPONENT(Team, number);

struct Stock {
  std::int32_t wood, stone;
};
SAMETICK_COMPONENT(Stock, wood, stone);

// 13 bytes in 24.
struct Padded {
  std::uint8_t kind;
  double amount;
  std::uint32_t owner;
};
SAMETICK_COMPONENT(Padded, kind, amount, owner);

inline constexpr Position kPosition{1, 2, 3};
inline constexpr Velocity kVelocity{0.5F, -0.25F, 1};
inline constexpr Health kHealth{60, 100};
inline constexpr Time kTime{.dt = 1.0F / 60};

inline constexpr auto kRegen = [](Health& health, const Time&) { drift::kRegen(health); };

template <class Ecs>
std::unique_ptr<Ecs> make_drift(std::size_t entities) {
  auto ecs = std::make_unique<Ecs>();
  ecs->template system<Position, const Velocity>(drift::kMove);
  ecs->template system<Health>(kRegen);
  for (std::size_t i = 0; i < entities; ++i)
    ecs->spawn(kPosition, kVelocity, Health{static_cast<std::int32_t>(i % 101), 100}, Cold{});
  ecs->template keep<Position, Velocity, Health, Cold>();
  return ecs;
}

template <class Ecs>
std::unique_ptr<Ecs> make_padded(std::size_t entities) {
  auto ecs = std::make_unique<Ecs>();
  for (std::size_t i = 0; i < entities; ++i) ecs->spawn(Padded{1, 2, 3});
  ecs->template keep<Padded>();
  return ecs;
}

// Every entity has a Position, and some, at random, have a Velocity.
template <class Ecs>
std::unique_ptr<Ecs> make_matching(std::size_t entities, std::size_t percent) {
  auto ecs = std::make_unique<Ecs>();
  ecs->template system<Position, const Velocity>(drift::kMove);
  SeededRandom random(1);
  for (std::size_t i = 0; i < entities; ++i) {
    const auto entity = ecs->spawn(kPosition);
    if (random.below(100) < percent) ecs->add(entity, kVelocity);
  }
  return ecs;
}

// 8 kinds of entity, 12 components and 7 systems.
template <class Ecs>
class Mixed {
 public:
  explicit Mixed(std::size_t entities) {
    add_systems();
    spawn(entities);
    churn();
    ecs_.template keep<Position, Velocity, Health, Cold, Acceleration, Bounds, Heading, Age, Mana, Cooldown,
                       Team, Stock>();
  }

  void churn() {
    const std::size_t each_tick = living_.size() / 20;
    for (int tick = 0; tick < 500; ++tick) {
      destroy(each_tick);
      spawn(each_tick);
    }
  }

  void thin_out() { destroy(living_.size() / 10 * 9); }
  void tick() { ecs_.tick(); }
  std::uint64_t digest() { return ecs_.digest(); }

 private:
  void add_systems() {
    ecs_.template system<Velocity, const Acceleration>(
        [](Velocity& v, const Acceleration& a, const Time& time) {
          v = {v.x + a.x * time.dt, v.y + a.y * time.dt, v.z + a.z * time.dt};
        });
    ecs_.template system<Position, const Velocity>(drift::kMove);
    ecs_.template system<Bounds, const Position>(
        [](Bounds& bounds, const Position& p, const Time&) { bounds = {p.x, p.y, p.z, bounds.radius}; });
    ecs_.template system<Health>(kRegen);
    ecs_.template system<Mana, const Health>([](Mana& mana, const Health& health, const Time&) {
      mana.points = (mana.points + health.hp) & 1023;
    });
    ecs_.template system<Heading, Cooldown>([](Heading& heading, Cooldown& cooldown, const Time& time) {
      heading.angle += heading.rate * time.dt;
      cooldown.ticks = (cooldown.ticks + 1) & 63;
    });
    ecs_.template system<Age>([](Age& age, const Time& time) { age.seconds += time.dt; });
  }

  void destroy(std::size_t count) {
    for (; count > 0; --count) {
      std::swap(living_[random_.below(living_.size())], living_.back());
      ecs_.destroy(living_.back());
      living_.pop_back();
    }
  }

  void spawn(std::size_t count) {
    for (; count > 0; --count) living_.push_back(spawn_kind(random_.below(8)));
  }

  typename Ecs::Handle spawn_kind(std::uint64_t kind) {
    constexpr Heading kHeading{0, 1};
    switch (kind) {
      case 0:  // rock
        return ecs_.spawn(kPosition, Bounds{}, Cold{});
      case 1:  // bullet
        return ecs_.spawn(kPosition, kVelocity, Age{}, Team{});
      case 2:  // particle
        return ecs_.spawn(kPosition, kVelocity, Acceleration{0, -1, 0}, Age{});
      case 3:  // soldier
        return ecs_.spawn(kPosition, kVelocity, kHealth, Team{}, kHeading, Cooldown{}, Bounds{});
      case 4:  // mage
        return ecs_.spawn(kPosition, kVelocity, kHealth, Team{}, Mana{}, Bounds{});
      case 5:  // tower
        return ecs_.spawn(kPosition, kHealth, Team{}, kHeading, Cooldown{}, Cold{});
      case 6:  // pickup
        return ecs_.spawn(kPosition, kHeading, Age{});
      default:  // depot
        return ecs_.spawn(kPosition, kHealth, Stock{}, Cold{});
    }
  }

  Ecs ecs_;
  SeededRandom random_{2};
  std::vector<typename Ecs::Handle> living_;
};

// Entities in a world that knows 50 types, and whose memory has all been used before.
template <class Ecs>
struct Population {
  explicit Population(std::size_t entities) : handles(entities) {
    ecs.template declare_spare_types<45>();
    ecs.template declare<Acceleration>();
    create();
    SeededRandom random(3);
    shuffled = handles;
    random.shuffle(shuffled.data(), shuffled.size());
  }

  void create() {
    for (auto& handle : handles) handle = ecs.spawn(kPosition, kVelocity, kHealth, Cold{});
  }
  void destroy() {
    for (const auto handle : handles) ecs.destroy(handle);
  }
  void add() {
    for (const auto handle : handles) ecs.add(handle, Acceleration{1, 2, 3});
  }
  void remove() {
    for (const auto handle : handles) ecs.template remove<Acceleration>(handle);
  }
  void get() {
    std::int32_t sum = 0;
    for (const auto handle : shuffled) sum += ecs.template get<Health>(handle).hp;
    benchmark::DoNotOptimize(sum);
  }

  Ecs ecs;
  std::vector<typename Ecs::Handle> handles;
  std::vector<typename Ecs::Handle> shuffled;
};

inline constexpr auto kTick = [](auto& ecs, Pause) { ecs.tick(); };
inline constexpr auto kTickDigest = [](auto& ecs, Pause) {
  ecs.tick();
  benchmark::DoNotOptimize(ecs.digest());
};
inline constexpr auto kDigestAll = [](auto& ecs, Pause) {
  ecs.touch_all();
  benchmark::DoNotOptimize(ecs.digest());
};

template <class Ecs>
void add_drift_cases(const std::string& name) {
  const auto worlds = subjects(make_drift<Ecs>);
  add_case("tick/" + name, worlds, kTick);
  add_case("tick_digest/" + name, worlds, kTickDigest);
  add_case("digest_all/" + name, worlds, kDigestAll);
}

template <class Ecs>
void add_mixed_cases(const std::string& work, const std::string& name, void (*prepare)(Mixed<Ecs>&)) {
  const auto worlds = subjects([prepare](std::size_t entities) {
    auto world = std::make_unique<Mixed<Ecs>>(entities);
    prepare(*world);
    return world;
  });
  // Churning a million entities would take longer than all the other cases together.
  add_case(work + "_tick/" + name, worlds, kTick, {10'000, 100'000});
  add_case(work + "_tick_digest/" + name, worlds, kTickDigest, {10'000, 100'000});
}

template <class Ecs>
void add_population_cases(const std::string& name) {
  using Subject = Population<Ecs>;
  const auto make = [](std::size_t entities) { return std::make_unique<Subject>(entities); };
  const auto renewed = subjects(make);
  const auto lasting = subjects(make);
  add_case("create/" + name, renewed, [](Subject& all, Pause pause) {
    pause([&] { all.destroy(); });
    all.create();
  });
  add_case("destroy/" + name, renewed, [](Subject& all, Pause pause) {
    all.destroy();
    pause([&] { all.create(); });
  });
  add_case("add/" + name, lasting, [](Subject& all, Pause pause) {
    all.add();
    pause([&] { all.remove(); });
  });
  add_case("remove/" + name, lasting, [](Subject& all, Pause pause) {
    pause([&] { all.add(); });
    all.remove();
  });
  add_case("get/" + name, lasting, [](Subject& all, Pause) { all.get(); });
}

template <class Ecs>
void add_all_cases(const std::string& name) {
  add_drift_cases<Ecs>(name);
  add_case("digest_padded/" + name, subjects(make_padded<Ecs>), kDigestAll);
  add_mixed_cases<Ecs>("mixed", name, [](Mixed<Ecs>&) {});
  add_mixed_cases<Ecs>("thinned", name, [](Mixed<Ecs>& world) { world.thin_out(); });
  add_mixed_cases<Ecs>("resettled", name, [](Mixed<Ecs>& world) {
    world.thin_out();
    world.churn();
  });
  for (const std::size_t percent : kMatchingPercents) {
    const auto make = [percent](std::size_t entities) { return make_matching<Ecs>(entities, percent); };
    add_case("matching_" + std::to_string(percent) + '/' + name, subjects(make), kTick);
  }
  add_population_cases<Ecs>(name);
}

}  // namespace bench
