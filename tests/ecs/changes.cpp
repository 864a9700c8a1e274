#include <sametick/changes.hpp>

#include "support.hpp"

namespace sametick::test::changes {
namespace {

struct Membership : testing::Test {
  // Logs "-0v0 +1v0" and the like.
  SystemBuilder add_reader() {
    return world.system("Read", [this](Gained<X> gained, Lost<X> lost) {
      const auto note = [&](const char* sign, Entity entity) {
        log += sign + std::to_string(entity.index) + "v" + std::to_string(entity.generation) + " ";
      };
      for (const Entity entity : lost) note("-", entity);
      for (const Entity entity : gained) note("+", entity);
    });
  }
  std::string heard() {
    world.frame(world.step());
    return std::exchange(log, "");
  }

  World world;
  std::string log;
};

TEST_F(Membership, ChangesAreHeardOnceAndInTheOrderOfIndices) {
  const Entity first = world.spawn();
  const Entity second = world.spawn(X{});
  add_reader();
  EXPECT_EQ(heard(), "+1v0 ");
  EXPECT_EQ(heard(), "");
  world.spawn(X{});
  world.add(first, X{});
  world.add(second, X{5});
  EXPECT_EQ(heard(), "+0v0 +2v0 ");
  world.destroy(second);
  world.spawn(X{});
  world.set_enabled<X>(first, false);
  world.destroy(world.spawn(X{}));
  EXPECT_EQ(heard(), "-0v0 -1v0 +1v1 ");
  EXPECT_EQ(heard(), "");
}

TEST_F(Membership, ChangesWaitForASystemThatDoesNotRun) {
  bool runs = true;
  add_reader().run_if([&](const Time&) { return runs; });
  const Entity entity = world.spawn(X{});
  EXPECT_EQ(heard(), "+0v0 ");
  runs = false;
  world.destroy(entity);
  EXPECT_EQ(heard(), "");
  world.spawn(X{});
  runs = true;
  EXPECT_EQ(heard(), "-0v0 +0v1 ");
}

TEST_F(Membership, ChangesAreHeardAgainByATickAfterARestore) {
  add_reader();
  const Entity entity = world.spawn(X{});
  heard();
  world.destroy(entity);
  world.spawn(X{});
  const Snapshot saved = world.save();
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(heard(), "-0v0 +0v1 ");
    EXPECT_EQ(heard(), "");
    world.restore(saved);
  }
}

TEST_F(Membership, ChangesThatARestoreMakesAreHeardByAFrame) {
  add_reader().in(Presentation);
  const Snapshot saved = world.save();
  world.spawn(X{});
  EXPECT_EQ(heard(), "+0v0 ");
  world.restore(saved);
  EXPECT_EQ(heard(), "-0v0 ");
}

struct Census {
  static constexpr std::string_view kName = "Census";
  void after_restore(const World& world) {
    counts.push_back(static_cast<int>(world.query<const X>().count()));
  }
  Numbers counts;
};

TEST_F(Membership, AServiceSeesTheRestoredWorld) {
  const Census& census = world.provide(Census{});
  world.spawn(X{});
  const Snapshot saved = world.save();
  world.spawn(X{});
  world.tick();
  EXPECT_REFUSED(world.restore(Snapshot()), "empty");
  EXPECT_EQ(census.counts, Numbers{});
  world.restore(saved);
  EXPECT_EQ(census.counts, Numbers{1});
}

}  // namespace
}  // namespace sametick::test::changes
