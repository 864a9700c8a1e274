// The examples' worlds in a loop of our own, with no harness.
#include <gtest/gtest.h>

#include <deque>

#include "drift.hpp"
#include "flock.hpp"
#include "shooter_netcode.hpp"
#include "state_machine.hpp"
#include "support/world_digest.hpp"

namespace sametick {
namespace {

std::vector<std::uint64_t> flock_digests(std::size_t workers) {
  World world({.seed = 3});
  flock::set_up(world, 600);
  world.set_workers(workers);
  WorldDigest digest(world);
  std::vector<std::uint64_t> digests;
  for (int tick = 0; tick < 8; ++tick) {
    world.tick();
    digests.push_back(digest());
  }
  return digests;
}

TEST(WorldView, SeesEachWriteThroughAKeptReference) {
  World world;
  Vec2& component = world.get<Vec2>(world.spawn(Vec2{}));
  Vec3& singleton = world.set_singleton(Vec3{});
  WorldDigest digest(world);
  const std::uint64_t first = digest();
  for (float* kept : {&component.x, &singleton.x}) {
    EXPECT_EQ(digest(), first);
    *kept = 1;
    EXPECT_NE(digest(), first);
    *kept = 0;
  }
}

TEST(Flock, HasTheSameDigestsOnAnyNumberOfWorkers) {
  const std::vector<std::uint64_t> alone = flock_digests(1);
  EXPECT_NE(alone.front(), alone.back());
  EXPECT_EQ(flock_digests(2), alone);
  EXPECT_EQ(flock_digests(8), alone);
}

TEST(WorldView, FollowsGenerationsThroughARestoreAndIntoALaterView) {
  World world;
  drift::set_up(world, 600);
  std::optional<WorldDigest> digest(std::in_place, world);
  const std::uint64_t at_first = (*digest)();
  const Snapshot saved = world.save();

  world.destroy(world.spawn());  // Leaves nothing behind but a generation.
  const std::uint64_t reused = (*digest)();
  EXPECT_NE(reused, at_first);
  EXPECT_EQ(digest.emplace(world)(), reused);
  world.restore(saved);
  EXPECT_EQ((*digest)(), at_first);
}

TEST(StateMachine, FollowsTransitionsBetweenStatesThatFinishTogether) {
  using namespace state_machine;
  States states{{Status::Finished}, {Status::Finished}, {Status::Running}, {Status::Inactive}};
  follow_transitions(states, {{0, 1}, {1, 2}, {1, 3}, {2, 0}}, {});
  EXPECT_EQ(states[0].status, Status::Inactive);
  EXPECT_EQ(states[1].status, Status::Queued);
  EXPECT_EQ(states[2].status, Status::Running);
  EXPECT_EQ(states[3].status, Status::Queued);
}

// Player 0 is on a client at 144 Hz, 4 ticks ahead of the server, whose deltas take 10 frames to arrive.
// Player 1, whose input the client never hears of, plays from tick 30 to tick 90.
TEST(Shooter, AClientMispredictsAndThenConvergesOnTheServersDigest) {
  using namespace shooter;
  Server server(7);
  Client client(7, 0);
  WorldDigest server_digest(server.world);
  WorldDigest client_digest(client.world);
  std::vector<std::uint64_t> predicted{0};
  std::vector<std::uint64_t> mispredicted_ticks;
  std::deque<std::pair<int, std::vector<std::byte>>> in_flight;

  for (int frame = 0; server.world.time().tick < 150; ++frame) {
    for (; !in_flight.empty() && in_flight.front().first <= frame; in_flight.pop_front())
      client.receive(in_flight.front().second);
    client.frame(hertz(144), {.climb = frame % 100 < 50 ? 0.2F : -0.2F, .fire = true});
    if (client.world.time().tick == predicted.size()) predicted.push_back(client_digest());

    const std::uint64_t tick = server.world.time().tick + 1;
    if (tick + 4 > client.pads.size()) continue;
    const Gamepad other = tick >= 30 && tick <= 90 ? Gamepad{-0.5F, true} : Gamepad{};
    in_flight.emplace_back(frame + 10, server.tick({client.pads[tick - 1], other}));
    if (server_digest() != predicted[tick]) mispredicted_ticks.push_back(tick);
  }

  ASSERT_FALSE(mispredicted_ticks.empty());
  EXPECT_EQ(mispredicted_ticks.front(), 30U);
  EXPECT_GE(mispredicted_ticks.back(), 90U);
  EXPECT_LE(mispredicted_ticks.back(), 102U);
  const Screen& screen = client.world.singleton<const Screen>();
  EXPECT_GT(screen.sounds, 0);
  EXPECT_GT(screen.own_kills, 0);
  EXPECT_FALSE(client.world.debug_lines().empty());
}

}  // namespace
}  // namespace sametick
