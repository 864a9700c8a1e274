#include "commands/costs.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "base/random.hpp"

namespace sametick::harness {
namespace {

using TimeOf = std::function<std::uint64_t(int run, Tick tick)>;

// 12 runs of 200 ticks, in 4 groups.
Cost measured(const TimeOf& time_of) {
  Cost cost;
  for (int run = 0; run < 12; ++run) {
    for (Tick tick = 1; tick <= 200; ++tick) {
      if (const std::uint64_t time = time_of(run, tick)) cost.add(tick, time);
    }
    cost.end_run();
    if (run % 3 == 2) cost.end_group();
  }
  return cost;
}

// Each process is up to 6% slow throughout, and one tick in ten is interrupted.
Cost on_a_busy_machine(std::uint64_t time, std::uint64_t seed) {
  SeededRandom random(seed);
  std::uint64_t run_time = 0;
  return measured([&](int /*run*/, Tick tick) {
    if (tick == 1) run_time = time + random.below(time * 6 / 100);
    return run_time + (random.below(10) == 0 ? random.below(time * 50) : random.below(time / 50));
  });
}

TEST(Cost, GivesPercentilesAndTheWorstTick) {
  const Timing timing =
      measured([](int /*run*/, Tick tick) { return (tick + 158) % 200 + 1; }).timing().value();
  EXPECT_EQ(timing.p50_ns, 100U);
  EXPECT_EQ(timing.p99_ns, 198U);
  EXPECT_EQ(timing.max_ns, 200U);
  EXPECT_EQ(timing.worst_tick, 41U);
  EXPECT_EQ(timing.noise_percent, 0);
}

TEST(Cost, AnInterruptionIsNotTheWorstTick) {
  const Cost cost = measured([](int run, Tick tick) {
    return tick == 7 && run != 5 ? 90'000U : tick == 9 ? 150U : 100U;
  });
  EXPECT_EQ(cost.timing().value().worst_tick, 9U);
  EXPECT_GT(cost.timing().value().noise_percent, 100);
}

TEST(Cost, CountsOnlyTheTicksOnWhichASystemRan) {
  EXPECT_EQ(
      measured([](int /*run*/, Tick tick) { return tick % 10 == 0 ? 70U : 0U; }).timing().value().p50_ns,
      70U);
  const Cost never = measured([](int /*run*/, Tick /*tick*/) { return 0U; });
  EXPECT_FALSE(never.timing());
  EXPECT_FALSE(on_a_busy_machine(1000, 1).change_from(never));
}

TEST(Cost, AddsUpASystemThatRunsTwiceInATick) {
  Cost cost;
  cost.add(1, 30);
  cost.add(1, 40);
  cost.end_run();
  cost.end_group();
  EXPECT_EQ(cost.timing().value().max_ns, 70U);
}

TEST(Cost, CatchesASlowdownOfAFifthAndAccusesNoTwin) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Cost base = on_a_busy_machine(10'000, seed);
    const CostChange slower = on_a_busy_machine(12'000, seed + 100).change_from(base).value();
    EXPECT_NEAR(slower.percent, 20, 5) << seed;
    EXPECT_TRUE(exceeds(slower, 10)) << seed;
    EXPECT_FALSE(exceeds(slower, 30)) << seed;
    EXPECT_FALSE(exceeds(on_a_busy_machine(10'000, seed + 200).change_from(base).value(), 5)) << seed;
    EXPECT_FALSE(exceeds(on_a_busy_machine(8'000, seed + 300).change_from(base).value(), 0)) << seed;
  }
}

TEST(Cost, AChangeWithinTheNoiseIsNoRegression) {
  const Cost lucky_once = measured([](int run, Tick /*tick*/) { return run == 0 ? 800U : 1000U; });
  const Cost steady = measured([](int /*run*/, Tick /*tick*/) { return 1000U; });
  const CostChange change = steady.change_from(lucky_once).value();
  EXPECT_DOUBLE_EQ(change.percent, 25);
  EXPECT_FALSE(exceeds(change, 10));
}

TEST(Cost, AChangeThatTheClockCannotResolveIsNoRegression) {
  const auto taking = [](unsigned time) {
    return measured([=](int /*run*/, Tick /*tick*/) { return time; });
  };
  EXPECT_FALSE(exceeds(taking(29).change_from(taking(20)).value(), 10));
  EXPECT_TRUE(exceeds(taking(290).change_from(taking(200)).value(), 10));
}

TEST(Cost, ASlowdownThatTheNoiseHidesGetsANote) {
  const auto notes = [](const CostChange& change) { return notes_on_noise({change}, 10); };
  EXPECT_TRUE(
      notes({"Move", 40, 55}).at(0).starts_with("Move seemed slower by 40.0%, but its noise is 55.0%"));
  EXPECT_TRUE(notes({"", 2, 15}).at(0).starts_with("the noise is above --max-regression"));
  EXPECT_TRUE(notes({"Move", 2, 55}).empty());
  EXPECT_TRUE(notes({"Move", 40, 5}).empty());
  EXPECT_TRUE(notes({"", 2, 5}).empty());
}

}  // namespace
}  // namespace sametick::harness
