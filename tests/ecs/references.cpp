// References that outlive the call that gave them.
#include <sametick/detail/inspector.hpp>

#include "support.hpp"

namespace sametick::test {
namespace {

struct Sprite {
  std::int32_t frame = 0;
  std::int32_t tint = 0;
};
SAMETICK_COMPONENT(Sprite, frame, tint);
SAMETICK_LOCAL_FIELDS(Sprite, tint);

using Lender = std::function<X&(World&, Entity)>;

std::vector<std::pair<const char*, Lender>> ways_to_get_a_reference() {
  const auto in = [](bool is_hook) {
    return [is_hook](World& world, Entity entity) -> X& {
      X* kept = nullptr;
      const Script keep = [&](World& own) { kept = &own.get<X>(entity); };
      SystemBuilder system = is_hook ? script(world, "Keep").on_init(keep) : script(world, "Keep", keep);
      static_cast<void>(system);
      world.tick();
      world.remove_system("Keep");
      return *kept;
    };
  };
  return {{"get", [](World& world, Entity entity) -> X& { return world.get<X>(entity); }},
          {"find", [](World& world, Entity entity) -> X& { return *world.find<X>(entity); }},
          {"add", [](World& world, Entity entity) -> X& { return world.add(entity, X{1}); }},
          {"query", [](World& world, Entity) -> X& { return *world.query<X>().begin(); }},
          {"hook", in(true)},
          {"system", in(false)}};
}

TEST(References, AWriteThroughOneThatWasKeptIsSavedUndoneAndNoticedOnce) {
  for (const auto& [way, lend] : ways_to_get_a_reference()) {
    SCOPED_TRACE(way);
    World world;
    const Entity entity = world.spawn(X{1});
    X& kept = lend(world, entity);
    int noticed = 0;
    world.system("Watch", [&](Changed<X>) { ++noticed; });
    Snapshot reused;
    for (int value = 2; value < 5; ++value) {
      tick(world, 2);
      world.save(reused);
      noticed = 0;
      kept.value = value;
      tick(world, 3);
      EXPECT_EQ(noticed, 1);
      EXPECT_EQ(world.clone().get<const X>(entity).value, value);
    }
    world.save(reused);
    kept.value = 99;
    world.restore(reused);
    EXPECT_EQ(world.get<const X>(entity).value, 4);
  }
}

TEST(References, OneToASingletonOutlastsStructuralChangesAndRestores) {
  World world;
  Score& score = world.set_singleton(Score{1});
  world.destroy(world.spawn(X{}));
  const Snapshot saved = world.save();
  for (const int value : {2, 3}) {
    score.value = value;
    world.restore(saved);
    EXPECT_EQ(score.value, 1);
  }
}

TEST(References, OnlyAChangeOfSyncedValuesFromOutsideReachesATicksFilter) {
  World world;
  const Entity entity = world.spawn(Sprite{}, Buffer<Item>{{1}});
  int noticed = 0;
  world.system("WatchSprites", [&](Changed<Sprite>) { ++noticed; });
  world.system("WatchItems", [&](Changed<Buffer<Item>>) { ++noticed; });
  const auto notices = [&](const std::function<void()>& action) {
    world.tick();
    noticed = 0;
    action();
    world.tick();
    return noticed;
  };
  EXPECT_EQ(notices([&] { (void)world.get<Sprite>(entity), (void)world.find<Buffer<Item>>(entity); }), 0);
  EXPECT_EQ(notices([&] { world.query<Sprite>().each([](Sprite&) {}); }), 0);
  EXPECT_EQ(notices([&] { world.query<Sprite>().parallel_each([](Sprite&) {}); }), 0);
  EXPECT_EQ(notices([&] { ++world.get<Sprite>(entity).tint; }), 0);
  EXPECT_EQ(notices([&] { ++world.get<Sprite>(entity).frame; }), 1);
  EXPECT_EQ(notices([&] { ++world.get<Buffer<Item>>(entity)[0].value; }), 1);
  EXPECT_EQ(notices([&] { world.get<Buffer<Item>>(entity).push_back({2}); }), 1);
  // Asking again must not take the changed value for the old one.
  EXPECT_EQ(notices([&] {
              ++world.get<Sprite>(entity).frame;
              world.spawn(X{});
              (void)world.get<Sprite>(entity);
            }),
            1);
}

TEST(References, APageStopsCostingOnceAStructuralChangeHasEndedThem) {
  World world;
  (void)world.get<X>(world.spawn(X{}));
  const detail::Column& column = detail::Inspector::storage(world).find_table("X")->columns[0];
  const auto stamp_after_saving = [&] { return (void)world.save(), column.stamps[0]; };
  EXPECT_NE(stamp_after_saving(), stamp_after_saving());
  world.spawn(Y{});
  const std::uint64_t last = stamp_after_saving();
  EXPECT_EQ(stamp_after_saving(), last);
}

}  // namespace
}  // namespace sametick::test
