#include <limits>
#include <sametick/list.hpp>
#include <sametick/player_commands.hpp>

#include "support.hpp"

namespace sametick::test::player_commands {
namespace {

enum class Gait : std::uint8_t { Walk, Run = 5 };
SAMETICK_ENUM(Gait, Walk, Run);

struct March {
  std::int8_t steps = 0;
  Gait gait = Gait::Walk;
  Vec2 to{};
  float haste = 0;
  List<Entity, 2> units{};
};
SAMETICK_COMPONENT(March, steps, gait, to, haste, units);

struct Orders : testing::Test {
  Orders() { declare_command<March>(world).range("steps", -3, 9).range("to", 0, 0.1); }

  SystemBuilder add_reader() {
    return world.system("Obey", [this](PlayerCommands<March> marches) {
      for (const auto& [player, march] : marches)
        heard.push_back(static_cast<int>(player) * 10 + march.steps);
    });
  }

  World world;
  Numbers heard;
};

TEST_F(Orders, ArriveOnceByPlayerAndThenAsTheyWereGiven) {
  add_reader();
  world.latch().command(March{2}, 1);
  world.latch().command(March{3}, 0);
  world.latch().command(March{1}, 1);
  world.frame(world.step() / 2);
  EXPECT_EQ(heard, Numbers{});
  world.frame(world.step() * 3);
  EXPECT_EQ(heard, (Numbers{3, 12, 11}));
}

TEST_F(Orders, WaitAsStateForASlowerSystem) {
  world.group("Slow").rate(Rate::every(3));
  add_reader().in("Slow");
  world.latch().command(March{1}, 1);
  world.tick();
  const Bytes saved = state_of(world);
  world.latch().command(March{2}, 0);
  tick(world, 2);
  world.restore(world.decode(saved));
  tick(world, 5);
  EXPECT_EQ(heard, (Numbers{11, 2, 11}));
}

TEST_F(Orders, ATagCanBeOneAndAnEventToo) {
  declare_command<Mark>(world);
  world.system("Yield", [this](PlayerCommands<Mark> marks, EventReader<March>) {
    heard.push_back(static_cast<int>(marks.size()));
  });
  world.latch().command(Mark{});
  world.latch().command(Mark{});
  world.tick();
  EXPECT_EQ(heard, Numbers{2});
}

TEST_F(Orders, WhatTheDeclarationDoesNotAllowIsRefused) {
  add_reader();
  const InputLatch latch = world.latch();
  latch.command(March{-3, Gait::Run, {0, 0.1F}, 1e30F, {Entity{}, Entity{5, 5}}});
  EXPECT_REFUSED(latch.command(March{-4}), "March.steps is -4, but must be from -3 to 9");
  EXPECT_REFUSED(latch.command(March{.gait = Gait{1}}), "March.gait is 1, which is no value of Gait");
  EXPECT_REFUSED(latch.command(March{.to = {0, 0.2F}}), "March.to.y is 0.2");
  EXPECT_REFUSED(latch.command(March{.haste = std::numeric_limits<float>::quiet_NaN()}),
                 "not a finite number");
  EXPECT_REFUSED(latch.command(March{.units = {Entity{1U << 31, 0}}}), "other players do not have");
  EXPECT_REFUSED(latch.command(Ping{}), "there is no command Ping");
  EXPECT_REFUSED(declare_command<March>(world).range("step", 0, 1), "no field step that holds numbers");
  EXPECT_REFUSED(declare_command<March>(world).among<X>("to"), "no field to that holds entities");
  EXPECT_REFUSED(declare_command<March>(world).range("steps", 2, 1), "the lower first");
  world.tick();
  EXPECT_EQ(heard, Numbers{-3});
  script(world, "Cheat", [](World& own) { own.latch().command(March{}); });
  EXPECT_REFUSED(world.tick(), "in a tick");
}

}  // namespace
}  // namespace sametick::test::player_commands
