// Prefabs, families, and the placeholders of entities that commands spawn.
#include <optional>
#include <sametick/grid.hpp>
#include <sametick/hierarchy.hpp>

#include "support.hpp"

namespace sametick::test::prefabs {
namespace {

void add_prefabs(World& world) {
  world.prefab("Barrel", X{3});
  world.prefab("Turret", X{2}, Buffer<Item>{{7}}).child("Barrel").child("Barrel", X{4});
  world.prefab("Tank", X{1}, Y{1}).child("Turret", Mark{});
}

TEST(Prefabs, GiveTheSameFamilyAtOnceAndByCommands) {
  World direct;
  World queued;
  for (World* world : {&direct, &queued}) add_prefabs(*world);
  script(direct, "Make", [](World& world) { world.spawn_prefab("Tank", X{9}, Z{8}); });
  script(queued, "Make", [](World& world) { world.commands().spawn_prefab("Tank", X{9}, Z{8}); });
  direct.tick();
  queued.tick();
  EXPECT_EQ(state_of(direct), state_of(queued));
  EXPECT_EQ(values_of_x(direct), (Numbers{9, 2, 3, 4}));
  Numbers parents;
  for (const Parent& parent : direct.query<const Parent>())
    parents.push_back(static_cast<int>(parent.entity.index));
  EXPECT_EQ(parents, (Numbers{0, 1, 1}));
  EXPECT_EQ((direct.query<const Buffer<Item>, With<Mark>>().count()), 1U);
  EXPECT_EQ((direct.query<const Y, const Z>().count()), 1U);
}

TEST(Prefabs, KeepTheirIdsWhenAComponentIsAdded) {
  const auto ids = [](bool from_prefabs, bool tagged) {
    World world;
    world.prefab("Plain", X{});
    static_cast<void>(tagged ? world.prefab("Other", X{}, Mark{}) : world.prefab("Other", X{}));
    std::vector<Entity> made;
    for (int i = 0; i < 2000; ++i) {
      if (from_prefabs) {
        made.push_back(tagged && i % 7 == 0 ? world.spawn_prefab("Plain", Y{}) : world.spawn_prefab("Plain"));
        made.push_back(world.spawn_prefab("Other"));
      } else {
        made.push_back(tagged && i % 2 == 0 ? world.spawn(X{}, Mark{}) : world.spawn(X{}));
      }
    }
    return made;
  };
  EXPECT_TRUE(ids(true, true) == ids(true, false));
  EXPECT_FALSE(ids(false, true) == ids(false, false));
}

TEST(Prefabs, MisuseIsRefused) {
  World world;
  add_prefabs(world);
  EXPECT_REFUSED(world.spawn_prefab("Tnak"), "there is no prefab named Tnak");
  EXPECT_REFUSED(world.prefab("Tank"), "two prefabs are named Tank");
  const PrefabBuilder hen = world.prefab("Hen");
  world.prefab("Egg").child("Hen");
  EXPECT_REFUSED(hen.child("Egg"), "Hen would contain itself");
  script(world, "Make", [](World& own) { own.spawn_prefab("Tank"); }).reads<X>();
  EXPECT_REFUSED(world.tick(), "queue it with Commands");
  EXPECT_EQ(world.entity_count(), 0U);
}

TEST(Families, GoWithTheirRootOnlyWhenThatIsAskedFor) {
  World world;
  add_prefabs(world);
  const Entity first = world.spawn_prefab("Tank");
  const Entity second = world.spawn_prefab("Tank");
  world.destroy(first);
  EXPECT_EQ(world.entity_count(), 7U);
  // The orphans' handle is stale, so the heir to that slot is not their parent.
  world.destroy_with_children(world.spawn());
  EXPECT_EQ(world.entity_count(), 7U);
  world.add(second, Parent{{second.index + 2, 0}});  // A cycle.
  world.destroy_with_children(second);
  EXPECT_EQ(values_of_x(world), (Numbers{2, 3, 4}));
}

TEST(Families, AWaitingCommandIsSavedAndTakesAChildThatWasQueuedLater) {
  World world;
  add_prefabs(world);
  const Entity tank = world.spawn_prefab("Tank");
  script(world, "Raze", [=](World& own) {
    if (!own.alive(tank)) return;
    own.commands().destroy_with_children(tank);
    own.commands().spawn(Parent{tank});
  }).commands_at_begin_of(FixedStep);
  world.tick();
  world.restore(world.decode(world.save().encode()));
  EXPECT_EQ(world.entity_count(), 4U);
  world.tick();
  EXPECT_EQ(world.entity_count(), 0U);
}

struct Memo {
  std::optional<Entity> of;
};
SAMETICK_COMPONENT(Memo, of);

struct Notary {
  static constexpr std::string_view kName = "Notary";
  Link& synced() { return link; }
  Link link;
};

TEST(Placeholders, BecomeTheEntityWhereverTheyWereStored) {
  for (const bool waits : {false, true}) {
    World world;
    const Entity holder = world.spawn(Link{}, Buffer<Entity>{});
    const Entity copier = world.spawn(Link{});
    world.set_singleton<Memo>();
    world.provide(Notary{});
    make_grid<Parent>(world, 30, 30);
    world.declare<X, Y>();
    std::vector<Entity> heard;
    world
        .system("Hear",
                [&](EventReader<Link> events) {
                  for (const Link& event : events) heard.push_back(event.to);
                })
        .run_if([](const Time& time) { return time.tick == 2; });
    // Its commands play first, and must leave the other system's placeholders to be found later.
    script(world, "Other", [](World& own) { own.commands().spawn(Y{}); });
    const SystemBuilder make = script(world, "Make", [=](World& own) {
      if (own.time().tick != 1) return;
      const Entity made = own.commands().spawn(X{});
      own.singleton<Memo>().of = own.get<Link>(holder).to = own.service<Notary>().link.to = made;
      own.get<Buffer<Entity>>(holder).push_back(made);
      grid_of<Parent>(own).set(29, 29, {made});
      own.send(Link{made});
    });
    if (waits) make.commands_at_begin_of(FixedStep);
    script(world, "Copy", [=](World& own) {
      if (own.time().tick == 1) own.get<Link>(copier) = own.get<const Link>(holder);
    });
    world.tick();
    World copy = world.clone();
    copy.tick();
    world.restore(world.decode(state_of(world)));
    world.tick();

    const Entity real = *world.query<Entity, With<X>>().begin();
    heard.insert(heard.end(),
                 {world.get<const Link>(holder).to, world.get<const Link>(copier).to,
                  world.get<const Buffer<Entity>>(holder).back(), world.singleton<const Memo>().of.value(),
                  world.service<const Notary>().link.to, grid_of<const Parent>(world).at(29, 29).entity});
    EXPECT_TRUE(heard == std::vector<Entity>(8, real)) << waits;
    EXPECT_EQ(state_of(copy), state_of(world));
  }
}

}  // namespace
}  // namespace sametick::test::prefabs
