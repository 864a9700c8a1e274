// What a peer is sent, and what it keeps.
#include "support.hpp"

namespace sametick::test {
namespace {

struct Banner {
  std::int32_t team = 0;
  std::int32_t glow = 7;
};
SAMETICK_COMPONENT(Banner, team, glow);
SAMETICK_LOCAL_FIELDS(Banner, glow);

struct Rig {
  std::int32_t bones = 0;
  std::array<Camera, 2> eyes;
};
SAMETICK_COMPONENT(Rig, bones, eyes);

struct Pennant {
  Banner banner;
};
SAMETICK_COMPONENT(Pennant, banner);

struct Flag {
  Banner banner;
};
SAMETICK_COMPONENT(Flag, banner);

// A world with the number `local` in each place where a local value can be.
struct Peer {
  explicit Peer(std::int32_t local) {
    const Camera camera{static_cast<float>(local)};
    const Banner banner{1, local};
    entity = world.spawn(banner, camera, Rig{3, {camera, camera}}, Buffer<Pennant>{{banner}});
    world.set_singleton(Flag{banner});
    world
        .system("Raise",
                [=](Commands commands, State<Banner> state, EventWriter<Banner> events) {
                  *state = banner;
                  events.send(banner);
                  commands.spawn(banner, camera);
                })
        .commands_at_begin_of(FixedStep);
    world.system("Hear", [](EventReader<Banner>) {}).before("Raise");
    world.tick();
  }

  World world;
  Entity entity;
};

TEST(LocalValues, AreNotInTheBytesUnlessAskedFor) {
  Peer one(1);
  Peer two(2);
  const Snapshot base_one = one.world.save();
  const Snapshot base_two = two.world.save();
  EXPECT_EQ(base_one.encode(), base_two.encode());
  EXPECT_NE(base_one.encode(LocalValues::Include), base_two.encode(LocalValues::Include));
  one.world.tick();
  two.world.tick();
  EXPECT_EQ(one.world.save().encode_delta(base_one), two.world.save().encode_delta(base_two));
}

TEST(LocalValues, AReceiverKeepsItsOwnAndTakesTheRest) {
  Peer server(1);
  Peer client(2);
  const Snapshot base = server.world.save();
  server.world.get<Banner>(server.entity).team = 5;
  server.world.get<Buffer<Pennant>>(server.entity).push_back({{6, 1}});
  const Entity recruit = server.world.spawn(Banner{8, 1}, Camera{1});
  World& world = client.world;
  world.restore(world.decode(server.world.save().encode_delta(base), world.decode(base.encode())));

  EXPECT_EQ(world.save().encode(), server.world.save().encode());
  EXPECT_EQ(world.get<Camera>(client.entity).zoom, 2);
  EXPECT_EQ(world.get<Banner>(client.entity).glow, 2);
  EXPECT_EQ(world.get<Rig>(client.entity).eyes[1].zoom, 2);
  EXPECT_EQ(world.singleton<Flag>().banner.glow, 2);
  EXPECT_EQ(world.get<Buffer<Pennant>>(client.entity)[0].banner.glow, 2);
  EXPECT_EQ(world.get<Buffer<Pennant>>(client.entity)[1].banner.glow, 7);
  EXPECT_EQ(world.get<Banner>(recruit).glow, 7);
  EXPECT_FALSE(world.has<Camera>(recruit));
  world.tick();
  server.world.tick();
  EXPECT_EQ(world.save().encode(), server.world.save().encode());
}

TEST(LocalValues, DoNotPassToAnotherEntityInTheSameSlot) {
  Peer server(1);
  Peer client(2);
  server.world.destroy(server.entity);
  const Entity heir = server.world.spawn(Banner{});
  ASSERT_EQ(heir.index, client.entity.index);
  client.world.spawn(Camera{});
  client.world.restore(client.world.decode(server.world.save().encode()));
  EXPECT_EQ(client.world.get<Banner>(heir).glow, 7);
  EXPECT_EQ(client.world.query<const Camera>().count(), 0U);
  EXPECT_EQ(error_of([&] { (void)client.world.decode(state_of(client.world)); }), "(no error)");
}

TEST(LocalValues, ASaveFileThatHasThemRestoresThem) {
  Peer before(1);
  Peer after(2);
  after.world.restore(after.world.decode(state_of(before.world)));
  EXPECT_EQ(after.world.get<Camera>(after.entity).zoom, 1);
  EXPECT_EQ(state_of(after.world), state_of(before.world));
  const Snapshot received = after.world.decode(before.world.save().encode());
  EXPECT_REFUSED(after.world.save().encode_delta(received, LocalValues::Include), "its base was decoded");
}

}  // namespace
}  // namespace sametick::test
