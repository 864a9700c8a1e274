#include "support.hpp"

namespace sametick::test {
namespace {

struct Misuse : testing::Test {
  Misuse() {
    world.spawn();
    world.destroy(stale = world.spawn(X{}));
    entity = world.spawn(X{});
  }

  std::string tick_error() {
    return error_of([&] { world.tick(); });
  }

  World world;
  Entity stale;
  Entity entity;  // In the stale one's slot.
};

TEST_F(Misuse, AStaleHandleNamesTheSystemEntityAndComponent) {
  script(world, "Chase", [&](World& w) { w.get<X>(stale).value = 1; });
  EXPECT_EQ(tick_error(),
            "system Chase: used X of entity 1, but that handle is stale: the entity was destroyed");
  EXPECT_EQ(world.get<X>(entity).value, 0);
}

TEST_F(Misuse, EveryUseOfAStaleHandleIsRefused) {
  ASSERT_EQ(entity.index, stale.index);
  EXPECT_FALSE(world.alive(stale));
  EXPECT_REFUSED(world.find<X>(stale), "X of entity 1", "stale");
  EXPECT_REFUSED(world.has<X>(stale), "X of entity 1", "stale");
  EXPECT_REFUSED(world.enabled<X>(stale), "X of entity 1", "stale");
  EXPECT_REFUSED(world.set_enabled<X>(stale, false), "X of entity 1", "stale");
  EXPECT_REFUSED(world.add(stale, Y{}), "Y of entity 1", "stale");
  EXPECT_REFUSED(world.remove<X>(stale), "X of entity 1", "stale");
  EXPECT_REFUSED(world.destroy(stale), "entity 1", "stale");
  EXPECT_REFUSED(world.get<X>(Entity{}), "X of the null entity");
  script(world, "Queue", [&](World& w) { w.commands().add(stale, Z{}); });
  EXPECT_REFUSED(world.tick(), "system Queue", "Z of entity 1", "stale");
}

TEST_F(Misuse, AMissingComponentNamesTheSystemEntityAndComponent) {
  script(world, "Aim", [&](World& w) { w.get<Y>(entity).value = 1; });
  EXPECT_EQ(tick_error(), "system Aim: entity 1 (generation 1) has no Y");
}

TEST_F(Misuse, AnUndeclaredWriteNamesTheSystemEntityAndComponent) {
  const auto move = script(world, "Move", [&](World& w) { w.get<X>(entity).value = 1; }).reads<X>();
  EXPECT_EQ(tick_error(),
            "system Move: writes X of entity 1 (generation 1) without declaring it: add .writes<X>(), or ask "
            "for it as const");
  move.writes<X>();
  EXPECT_EQ(tick_error(), "(no error)");
}

struct Physics {
  static constexpr std::string_view kName = "Physics";
};

TEST_F(Misuse, EveryKindOfUndeclaredAccessSaysWhatToDeclare) {
  Script action;
  script(world, "Sly", [&](World& w) { action(w); }).reads<Y>();
  const auto captured = world.query<const X>();
  const std::pair<Script, const char*> cases[] = {
      {[&](World& w) { (void)w.find<const Z>(entity); }, "reads Z of entity 1 (generation 1)"},
      {[](World& w) { values_of_x(w); }, ".reads<X>()"},
      {[&](World&) { (void)captured.count(); }, ".reads<X>()"},
      {[&](World& w) { w.set_enabled<Y>(entity, false); }, ".uses<Toggle<Y>>()"},
      {[](World& w) { w.set_singleton<Score>(); }, ".uses<Single<Score>>()"},
      {[](World& w) { (void)w.service<const Physics>(); }, ".uses<Service<const Physics>>()"},
      {[](World& w) { w.send(Ping{}); }, ".uses<EventWriter<Ping>>()"},
      {[](World& w) { w.commands().spawn(); }, ".uses<Commands>()"},
      {[](World& w) { w.set_paused(true); }, "only a system that runs alone"},
  };
  for (const auto& [body, advice] : cases) {
    action = body;
    EXPECT_REFUSED(world.tick(), "system Sly", advice);
  }
}

TEST_F(Misuse, AStructuralChangeInAParallelJobNamesTheSystemEntityAndComponent) {
  for (int i = 0; i < 1000; ++i) world.spawn(X{});
  world.system("Grow", [](Entity each, const X&, World& w) { w.add(each, Y{}); }).parallel();
  for (const std::size_t workers : {1, 8}) {
    world.set_workers(workers);
    EXPECT_EQ(tick_error(),
              "system Grow: cannot add Y on entity 1 (generation 1) in a parallel job: that is a structural "
              "change, so queue it with Commands");
  }
}

TEST_F(Misuse, AStructuralChangeIsRefusedInAQueryAndInASystemThatDoesNotRunAlone) {
  for (const Entity each : world.query<Entity, With<X>>())
    EXPECT_REFUSED(world.destroy(each), "cannot destroy entity 1", "while a query is being visited");
  world.destroy(entity);
  script(world, "Breed", [](World& w) { w.spawn(X{}); }).writes<X>();
  EXPECT_REFUSED(world.tick(), "system Breed: cannot spawn X in a system that does not run alone");
}

TEST_F(Misuse, AMissingSingletonNamesTheSystemAndComponent) {
  world.system("Tally", [](Single<Score> score) { ++score->value; });
  EXPECT_EQ(tick_error(), "system Tally: there is no singleton Score: make it with World::set_singleton");
  world.set_singleton(Score{4});
  world.tick();
  EXPECT_EQ(world.singleton<const Score>().value, 5);
}

TEST_F(Misuse, AMissingServiceIsNamed) { EXPECT_REFUSED(world.service<Physics>(), "no service Physics"); }

TEST_F(Misuse, TooManyEntitiesNamesTheSystemAndTheLimit) {
  World small({.entities_max = 3});
  script(small, "Flood", [](World& w) { w.commands().spawn(X{}); });
  tick(small, 3);
  EXPECT_REFUSED(small.tick(), "system Flood: too many entities",
                 "the 3 that WorldOptions::entities_max allows");
  EXPECT_REFUSED(small.spawn(), "too many entities");
  EXPECT_EQ(small.entity_count(), 3U);
}

namespace elsewhere {
struct X {
  float other;
};
SAMETICK_COMPONENT(X, other);
}  // namespace elsewhere

TEST_F(Misuse, TwoTypesCannotShareAName) {
  EXPECT_REFUSED(world.spawn(elsewhere::X{}), "two things in this world are named X");
  EXPECT_EQ(world.entity_count(), 2U);
}

TEST_F(Misuse, ASystemCannotRunSaveOrRearrangeItsOwnWorld) {
  Script action;
  script(world, "Meddle", [&](World& w) { action(w); });
  const Snapshot saved = world.save();
  const Script actions[] = {[](World& w) { w.tick(); },
                            [](World& w) { state_of(w); },
                            [&](World& w) { w.restore(saved); },
                            [](World& w) { (void)w.clone(); },
                            [](World& w) { script(w, "Another"); },
                            [](World& w) { w.set_workers(2); }};
  for (const Script& each : actions) {
    action = each;
    EXPECT_REFUSED(world.tick(), "system Meddle: cannot");
  }
}

TEST_F(Misuse, AfterAnErrorTheWorldCanBeRestoredAndGoOn) {
  bool broken = false;
  script(world, "Fragile", [&](World& w) {
    w.commands().spawn(X{1});
    for (X& x : w.query<X>()) {
      ++x.value;
      if (broken) throw std::runtime_error("the user's own");
    }
  });
  const Snapshot start = world.save();
  world.tick();
  const Bytes expected = state_of(world);
  broken = true;
  EXPECT_THROW(world.tick(), std::runtime_error);
  broken = false;
  world.restore(start);
  world.tick();
  EXPECT_EQ(state_of(world), expected);
}

}  // namespace
}  // namespace sametick::test
