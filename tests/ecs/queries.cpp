#include "support.hpp"

namespace sametick::test {
namespace {

TEST(Conformance, Case21_ADisabledComponentMatchesAsAbsent) {
  World world;
  const Entity entity = world.spawn(X{}, Y{}, Z{});
  world.set_enabled<Y>(entity, false);
  world.set_enabled<Z>(entity, false);
  EXPECT_EQ((world.query<With<X, Y>>().count()), 0U);
  EXPECT_EQ((world.query<With<X>, Without<Y>>().count()), 1U);
  EXPECT_EQ((world.query<AnyOf<Y, Z>>().count()), 0U);
  EXPECT_EQ((world.query<AnyOf<Y, X>>().count()), 1U);
}

// Three pages of entities, and a system that counts those on the pages that have changed.
struct ChangeWatch {
  explicit ChangeWatch(std::string_view group = FixedStep) {
    for (int i = 0; i < 600; ++i) entities.push_back(world.spawn(X{}));
    world.system("Watch", [this](Changed<X>) { ++seen; }).in(group);
  }

  int frame() {
    world.frame(world.step());
    return std::exchange(seen, 0);
  }

  World world;
  std::vector<Entity> entities;
  int seen = 0;
};

// A filter keeps a set of pages and no counter, so the long run stands in for a wrap.
TEST(Conformance, Case22_AChangeFilterSeesEverythingAndThenOnlyWrites) {
  ChangeWatch watch;
  EXPECT_EQ(watch.frame(), 600);
  EXPECT_EQ(watch.world.get<const X>(watch.entities[0]).value, 0);
  EXPECT_EQ(watch.frame(), 0);

  watch.world.get<X>(watch.entities[599]).value = 1;
  const Snapshot written = watch.world.save();
  EXPECT_EQ(watch.frame(), 88);
  watch.world.get<X>(watch.entities[0]).value = 1;
  watch.world.restore(written);
  EXPECT_EQ(watch.frame(), 88);

  ChangeWatch elsewhere;
  elsewhere.world.restore(elsewhere.world.decode(written.encode()));
  EXPECT_EQ(elsewhere.frame(), 88);

  tick(watch.world, 66'000);
  EXPECT_EQ(watch.frame(), 0);
  watch.world.get<X>(watch.entities[0]).value = 2;
  EXPECT_EQ(watch.frame(), 256);
}

TEST(Changes, APerFrameFilterSeesWhatARestoreChanged) {
  ChangeWatch watch(Presentation);
  const Snapshot before = watch.world.save();
  watch.world.get<X>(watch.entities[599]).value = 1;
  EXPECT_EQ(watch.frame(), 600);
  watch.world.restore(before);
  EXPECT_EQ(watch.frame(), 88);
}

TEST(Changes, AFilterIgnoresItsOwnWritesAndRemembersWhileItDoesNotRun) {
  World world;
  const Entity entity = world.spawn(X{});
  world.system("Bump", [](X& x, Changed<X>) { ++x.value; });
  tick(world, 3);
  EXPECT_EQ(values_of_x(world), Numbers{1});
  world.disable("Bump");
  world.get<X>(entity).value = 10;
  tick(world, 3);
  world.enable("Bump");
  tick(world, 3);
  EXPECT_EQ(values_of_x(world), Numbers{11});
}

TEST(Queries, VisitInOrderOfIndexWhateverTheHistory) {
  World world;
  std::vector<Entity> entities(4);
  for (Entity& entity : entities) entity = world.spawn();
  for (const int i : {2, 0, 3, 1}) world.add(entities[i], X{i});
  world.remove<X>(entities[0]);
  world.add(entities[0], X{0});
  EXPECT_EQ(values_of_x(world), (Numbers{0, 1, 2, 3}));
}

TEST(Queries, TakeOptionalTermsAndExclusionsInCallbacksAndLoops) {
  World world;
  world.spawn(X{1}, Y{10});
  world.spawn(X{2});
  world.spawn(X{3}, Mark{});
  world.set_enabled<Y>(world.spawn(X{4}, Y{10}), false);
  const auto query = world.query<X, const Y*, Without<Mark>>();
  query.each([](X& x, const Y* y) { x.value += y != nullptr ? y->value : 100; });
  EXPECT_EQ(values_of_x(world), (Numbers{11, 102, 3, 104}));
  for (auto [x, y] : query) x.value = y != nullptr;
  EXPECT_EQ(values_of_x(world), (Numbers{1, 0, 3, 0}));
}

TEST(Queries, TogglingKeepsTheValueAndIsNotStructural) {
  World world;
  const Entity entity = world.spawn(X{5});
  for (const Entity each : world.query<Entity, With<X>>()) world.set_enabled<X>(each, false);
  EXPECT_TRUE(world.has<X>(entity));
  EXPECT_FALSE(world.enabled<X>(entity));
  EXPECT_EQ(values_of_x(world), Numbers{});
  world.set_enabled<X>(entity, true);
  EXPECT_EQ(values_of_x(world), Numbers{5});
}

TEST(Queries, ALookupReachesOtherEntitiesAndTestsStaleHandles) {
  World world;
  const Entity target = world.spawn(Y{7});
  world.spawn(X{}, Link{target});
  world.system("Copy", [](X& x, const Link& link, Lookup<const Y> ys) {
    x.value = ys.contains(link.to) ? ys.get(link.to).value : -1;
  });
  world.tick();
  EXPECT_EQ(values_of_x(world), Numbers{7});
  world.destroy(target);
  world.spawn(Y{8});
  world.tick();
  EXPECT_EQ(values_of_x(world), Numbers{-1});
}

TEST(Buffers, AreComponentsThatGrowAndShrink) {
  World world;
  const Entity entity = world.spawn(Buffer<Item>{{1}, {2}});
  world.system("Queue", [](Buffer<Item>& items) {
    items.push_back({items[0].value * 10});
    items.erase(0);
  });
  tick(world, 3);
  const auto& items = world.get<const Buffer<Item>>(entity);
  ASSERT_EQ(items.size(), 2U);
  EXPECT_EQ(items[0].value, 20);
  EXPECT_EQ(items[1].value, 100);
  EXPECT_REFUSED(items[2], "element 2 is beyond a buffer of 2");
}

TEST(PresentationEntities, NeverShiftTheSimulationsIdsOrState) {
  const auto play = [](World& world) {
    script(world, "Spawn", [](World& w) { w.spawn(X{static_cast<int>(w.query<const X>().count())}); });
    for (int frame = 0; frame < 5; ++frame) world.frame(world.step());
  };
  World headless;
  play(headless);
  World shown;
  script(shown, "Sparks", [](World& w) {
    w.spawn(X{-1});
    w.commands().spawn(X{-2});
  }).in(Presentation);
  play(shown);
  EXPECT_EQ(state_of(shown), state_of(headless));
  EXPECT_EQ(shown.entity_count(), 5U);
  EXPECT_EQ(values_of_x(shown).size(), 15U);
}

TEST(Allocation, ALocalComponentDoesNotChangeWhichIdsEntitiesGet) {
  World plain;
  World watched;
  for (int i = 0; i < 2000; ++i)
    ASSERT_EQ(plain.spawn(X{}).id(), (i % 3 == 0 ? watched.spawn(X{}, Camera{}) : watched.spawn(X{})).id());
}

TEST(Allocation, GivesTheSameIndicesWithOrWithoutAMemoryOfTheLastSpawn) {
  World remembers;
  World forgets;
  for (int i = 0; i < 5000; ++i) {
    const auto spawn = [&](World& world) { return i / 150 % 3 == 0 ? world.spawn(X{}) : world.spawn(Y{}); };
    forgets.destroy(spawn(forgets));
    const Entity kept = spawn(remembers);
    const Entity twin = spawn(forgets);
    ASSERT_EQ(kept.index, twin.index) << i;
    if (i % 401 != 0) continue;
    remembers.destroy(kept);
    forgets.destroy(twin);
  }
}

// Stretches of every density, over more pages than one summary word covers.
TEST(Queries, AgreeWithAskingEachEntity) {
  World world;
  std::vector<Entity> entities(20'000);
  for (Entity& entity : entities) entity = world.spawn();
  RandomStream random = world.random().stream("test");
  const auto scatter = [&](auto component, std::size_t end) {
    for (std::size_t i = 0; i < end;) {
      const int percent = std::array{0, 1, 50, 99, 100, 100}[static_cast<std::size_t>(random.between(0, 5))];
      for (int left = random.between(1, 900); left > 0 && i < end; --left, ++i) {
        if (random.between(0, 99) < percent) world.add(entities[i], component);
      }
    }
  };
  scatter(X{}, 20'000);
  scatter(Y{}, 20'000);
  scatter(Z{}, 3'000);
  for (std::size_t i = 0; i < entities.size(); i += 1'111) {
    if (world.has<X>(entities[i])) world.set_enabled<X>(entities[i], false);
  }
  world.destroy(entities[17'000]);
  entities.erase(entities.begin() + 17'000);

  const auto expect_matches = [&](auto query, bool (*wanted)(bool x, bool y, bool z)) {
    std::vector<Entity> asked;
    std::copy_if(entities.begin(), entities.end(), std::back_inserter(asked), [&](Entity entity) {
      return wanted(world.enabled<X>(entity), world.enabled<Y>(entity), world.enabled<Z>(entity));
    });
    std::vector<Entity> visited;
    query.each([&](Entity entity) { visited.push_back(entity); });
    EXPECT_FALSE(asked.empty());
    EXPECT_TRUE(visited == asked) << visited.size() << " visited, of " << asked.size();
  };
  expect_matches(world.query<Entity, With<X, Y>>(), [](bool x, bool y, bool) { return x && y; });
  expect_matches(world.query<Entity, Without<X, Z>>(), [](bool x, bool, bool z) { return !x && !z; });
  expect_matches(world.query<Entity, AnyOf<Z, X>, Without<Y>>(),
                 [](bool x, bool y, bool z) { return (z || x) && !y; });
  expect_matches(world.query<Entity, AnyOf<X, Z>, AnyOf<Y, Z>>(),
                 [](bool x, bool y, bool z) { return (x || z) && (y || z); });
}

TEST(Allocation, ValuesSurviveTheReleaseOfEmptiedPages) {
  World world;
  std::vector<Entity> entities;
  entities.reserve(40'000);
  for (int i = 0; i < 40'000; ++i) entities.push_back(world.spawn(X{i}));
  Numbers kept;
  for (int i = 0; i < 40'000; ++i) {
    if (i % 5'001 == 0) {
      kept.push_back(i);
    } else {
      world.destroy(entities[i]);
    }
  }
  tick(world, 300);
  EXPECT_EQ(values_of_x(world), kept);
}

}  // namespace
}  // namespace sametick::test
