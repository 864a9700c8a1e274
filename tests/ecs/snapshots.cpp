#include <cstring>

#include "../support/snapshot_seal.hpp"
#include "busy_world.hpp"

namespace sametick::test {
namespace {

struct Snapshots : testing::Test {
  void begin_with(int entities) {
    set_up_busy_world(world, entities);
    set_up_busy_world(other, 0);
    tick(world, 7);
    base = world.save();
  }

  World world;
  World other;  // Set up in the same way.
  Snapshot base;
};

TEST_F(Snapshots, ARestoredClonedOrDecodedWorldGoesOnExactlyAsTheOriginal) {
  begin_with(1500);
  World twin = world.clone();
  const auto future = history_of(world, 8);
  EXPECT_TRUE(history_of(twin, 8) == future);

  world.restore(base);
  EXPECT_EQ(world.time().tick, 7U);
  EXPECT_TRUE(history_of(world, 8) == future);

  other.restore(base);
  EXPECT_TRUE(history_of(other, 8) == future);
  other.restore(other.decode(base.encode()));
  EXPECT_TRUE(history_of(other, 8) == future);
}

TEST_F(Snapshots, AChainOfDeltasKeepsAReceiverInStep) {
  begin_with(1500);
  Snapshot received = other.decode(base.encode());
  for (int i = 0; i < 5; ++i) {
    world.tick();
    const Snapshot now = world.save();
    received = other.decode(now.encode_delta(base), received);
    base = now;
  }
  other.restore(received);
  EXPECT_EQ(received.tick(), 12U);
  EXPECT_TRUE(history_of(other, 3) == history_of(world, 3));
}

TEST_F(Snapshots, ADeltaHoldsOnlyThePagesThatDiffer) {
  Entity last;
  for (int i = 0; i < 25'600; ++i) last = world.spawn(X{i});
  base = world.save();
  world.query<X>().each([](X&) {});
  world.get<X>(last).value = -1;
  EXPECT_LT(world.save().encode_delta(base).size(), 256 * sizeof(X) + 200);
}

TEST_F(Snapshots, ADeltaNeedsItsOwnBase) {
  begin_with(10);
  world.tick();
  const Snapshot now = world.save();
  EXPECT_REFUSED(other.decode(now.encode_delta(base)), "this is not the base");
  EXPECT_REFUSED(other.decode(now.encode_delta(base), now), "this is not the base");
}

TEST_F(Snapshots, DamagedBytesAreRefusedAndLeaveTheWorldWhole) {
  begin_with(10);
  tick(world, 2);
  const Bytes before = state_of(other);
  for (const Bytes& good : {state_of(world), world.save().encode_delta(base)}) {
    for (std::size_t at = 0; at < good.size(); at += at < 40 ? 1 : 7) {
      Bytes flipped = good;
      flipped[at] ^= std::byte{1} << at % 8;
      EXPECT_REFUSED(other.restore(other.decode(flipped, base)), "cannot decode the snapshot");
      EXPECT_REFUSED(other.restore(other.decode({good.data(), at}, base)), "cannot decode the snapshot");
    }
  }
  EXPECT_EQ(state_of(other), before);
}

TEST_F(Snapshots, WrongBytesWithARightChecksumAreRefusedOrGiveASoundWorld) {
  begin_with(10);
  const Bytes good = base.encode();
  int refused = 0;
  int accepted = 0;
  for (std::size_t at = 0; at < good.size() - 8; at += 3) {
    Bytes changed = good;
    changed[at] ^= std::byte{1} << at % 8;
    reseal(changed);
    if (error_of([&] { other.restore(other.decode(changed)); }) != "(no error)") {
      ++refused;
      continue;
    }
    ++accepted;
    const std::size_t count = other.entity_count();
    const Entity added = other.spawn(X{});
    ASSERT_EQ(other.query<Entity>().count(), count + 1) << "byte " << at;
    other.destroy(added);
    ASSERT_EQ(error_of([&] { (void)other.decode(state_of(other)); }), "(no error)") << "byte " << at;
  }
  EXPECT_GT(refused, 100);
  EXPECT_GT(accepted, 100);
}

TEST_F(Snapshots, ATimeThatWouldKeepAGroupSteppingForHoursIsRefused) {
  for (World* each : {&world, &other}) {
    each->group("Seldom").rate(Rate::variable(24h));
    each->group("Often").rate(Rate::fixed(1s)).in("Seldom");
  }
  world.set_step(12h);
  world.tick();
  world.set_step(10h);
  world.tick();
  EXPECT_EQ(other.decode(state_of(world)).tick(), 2U);

  Bytes forged = state_of(world);
  const Duration backlog = 22h;
  const Duration years = 100'000h;
  const auto place = std::ranges::search(forged, std::as_bytes(std::span(&backlog, 1)));
  std::memcpy(place.data(), &years, sizeof years);
  reseal(forged);
  EXPECT_REFUSED(other.decode(forged), "group Often would take more than 65536 steps");

  world.set_step(20h);
  EXPECT_REFUSED(other.decode(state_of(world)), "group Often would take more than 65536 steps");
  EXPECT_EQ(world.decode(state_of(world)).tick(), 2U);
}

TEST_F(Snapshots, AWorldThatWasSetUpDifferentlyRefusesThemAndStaysWhole) {
  begin_with(10);
  World bare;
  bare.spawn(X{1});
  const Bytes before = state_of(bare);
  EXPECT_REFUSED(bare.restore(base), "only the snapshot has", "set up differently");
  EXPECT_REFUSED(bare.decode(base.encode()), "which this world does not know");
  EXPECT_REFUSED(bare.restore(Snapshot()), "the snapshot is empty");
  EXPECT_EQ(state_of(bare), before);
  EXPECT_REFUSED(world.restore(bare.save()), "the snapshot lacks", "set up differently");
  EXPECT_EQ(state_of(world), base.encode(LocalValues::Include));
}

namespace next_version {
struct X {
  std::int32_t renamed;
};
SAMETICK_COMPONENT(X, renamed);
}  // namespace next_version

TEST_F(Snapshots, AComponentWhoseFieldsChangedIsRefused) {
  world.spawn(X{});
  other.declare<next_version::X>();
  EXPECT_REFUSED(other.decode(state_of(world)), "its X has other fields");
}

struct Padded {
  bool flag;
  double number;
};
SAMETICK_COMPONENT(Padded, flag, number);

TEST_F(Snapshots, BytesDependOnNeitherPaddingNorTheOrderOfRegistration) {
  world.declare<X, Y, Padded>();
  other.declare<Padded, X>();
  for (World* each : {&world, &other}) {
    Padded& padded = each->get<Padded>(each->spawn(X{1}, Padded{}));
    std::memset(&padded, each == &world ? 0 : 0xff, sizeof padded);
    padded.flag = true;
    padded.number = 2;
  }
  EXPECT_EQ(state_of(world), state_of(other));
}

enum class Team : std::uint8_t { Red, Blue };
struct Mixin {};
struct Assorted : Mixin {
  Team team;
  std::int16_t grid[2][2];
  std::array<Padded, 2> nested;
  Vec3 place;
};
SAMETICK_COMPONENT(Assorted, team, grid, nested, place);

TEST_F(Snapshots, EveryKindOfFieldSurvivesEncoding) {
  const Entity entity =
      world.spawn(Assorted{{}, Team::Blue, {{1, 2}, {3, -4}}, {{{}, {true, 0.5}}}, {7, 8, 9}});
  other.declare<Assorted>();
  other.restore(other.decode(state_of(world)));
  const Assorted& found = other.get<Assorted>(entity);
  EXPECT_TRUE(found.team == Team::Blue);
  EXPECT_EQ(found.grid[1][1], -4);
  EXPECT_TRUE(found.nested[1].flag);
  EXPECT_EQ(found.nested[1].number, 0.5);
  EXPECT_EQ(found.place.z, 9);
}

TEST_F(Snapshots, DeclaredStateIsRewoundButASystemsOwnMembersAreNot) {
  Numbers seen;
  world.system("Count",
               [&seen, member = 0](State<Score> declared) mutable { seen = {++declared->value, ++member}; });
  base = world.save();
  tick(world, 2);
  world.restore(base);
  world.tick();
  EXPECT_EQ(seen, (Numbers{1, 3}));
}

TEST_F(Snapshots, RestoreRewindsTheStepAndWhatIsDisabledButNoLocalSingleton) {
  std::string log;
  logger(world, "a", log);
  world.set_singleton(Camera{1});
  base = world.save();
  world.disable("a");
  world.set_step(1s);
  world.singleton<Camera>().zoom = 2;
  world.restore(base);
  world.tick();
  EXPECT_EQ(log, "a");
  EXPECT_EQ(world.step(), hertz(60));
  EXPECT_EQ(world.singleton<Camera>().zoom, 2);
}

struct Mixer {
  static constexpr std::string_view kName = "Mixer";
  int voices = 0;
};

TEST_F(Snapshots, AServiceThatExposesNoStateIsLeftOutButIsCloned) {
  const Bytes without = state_of(world);
  world.provide(Mixer{3});
  EXPECT_EQ(state_of(world), without);
  World twin = world.clone();
  ++twin.service<Mixer>().voices;
  EXPECT_EQ(std::as_const(twin).service<Mixer>().voices, 4);
  EXPECT_EQ(world.service<Mixer>().voices, 3);
}

TEST_F(Snapshots, ASystemThatCannotBeCopiedCannotBeCloned) {
  world.system("Owner", [owned = std::make_unique<int>()](const Time&) {});
  EXPECT_REFUSED(world.clone(), "system Owner cannot be copied");
}

}  // namespace
}  // namespace sametick::test
