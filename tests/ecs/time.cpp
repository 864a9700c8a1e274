#include "support.hpp"

namespace sametick::test {
namespace {

using Durations = std::vector<Duration>;

// Keeps the Time of each run of one system.
struct Stopwatch {
  Stopwatch(World& of, std::string_view group) : world(of) {
    clocked(world, "Watch " + std::string(group), [this](const Time& time) {
      seen.push_back(time);
    }).in(group);
  }

  // How often it ran in each frame.
  Numbers runs_in(const Durations& frames) {
    Numbers runs;
    for (const Duration frame : frames) {
      const std::size_t before = seen.size();
      world.frame(frame);
      runs.push_back(static_cast<int>(seen.size() - before));
    }
    return runs;
  }

  [[nodiscard]] Durations all(Duration Time::* field) const {
    Durations values;
    for (const Time& time : seen) values.push_back(time.*field);
    return values;
  }

  World& world;
  std::vector<Time> seen;
};

TEST(Conformance, Case01_ShortFramesAddUpToSteps) {
  World world({.step = 2s});
  Stopwatch steps(world, FixedStep);
  Stopwatch frames(world, Presentation);
  EXPECT_EQ(steps.runs_in({1s, 1s, 1s}), (Numbers{0, 1, 0}));
  ASSERT_EQ(frames.seen.size(), 3U);
  EXPECT_EQ(frames.seen[0].fraction, 0.5F);
  EXPECT_EQ(frames.seen[1].fraction, 0.0F);
  EXPECT_EQ(frames.seen[2].fraction, 0.5F);
}

TEST(Conformance, Case02_ALongFrameCatchesUp) {
  World world({.step = 2s});
  Stopwatch steps(world, FixedStep);
  EXPECT_EQ(steps.runs_in({7s, 0s}), (Numbers{3, 0}));
  EXPECT_EQ(steps.all(&Time::elapsed), (Durations{2s, 4s, 6s}));
  EXPECT_EQ(world.time().fraction, 0.5F);
}

TEST(Conformance, Case03_TheStepChangesAtRunTime) {
  World world({.step = 1s});
  Stopwatch steps(world, FixedStep);
  EXPECT_EQ(steps.runs_in({4600ms}), Numbers{4});
  world.set_step(125ms);
  EXPECT_EQ(steps.runs_in({400ms}), Numbers{8});
  EXPECT_EQ(steps.seen.back().elapsed, 5s);
  EXPECT_EQ(steps.seen.back().dt, 0.125F);
}

TEST(Conformance, Case04_AStepCapKeepsOrDropsTheBacklog) {
  for (const bool drop : {false, true}) {
    World world;
    world.group(FixedStep).rate(Rate::fixed(125ms, {.steps_max = 2, .drop_backlog = drop}));
    Stopwatch steps(world, FixedStep);
    EXPECT_EQ(steps.runs_in({875ms, 0s, 0s, 0s, 0s}),
              (drop ? Numbers{2, 0, 0, 0, 0} : Numbers{2, 2, 2, 1, 0}));
  }
}

TEST(Conformance, Case05_AFrameClampShortensLongFrames) {
  World world;
  world.set_frame_clamp(500ms);
  Stopwatch frames(world, Simulation);
  frames.runs_in({250ms, 750ms});
  EXPECT_EQ(frames.all(&Time::elapsed), (Durations{250ms, 750ms}));
}

TEST(Conformance, Case06_PauseAndSpeedScaleTheDelta) {
  World world;
  world.group("Menu").in(Simulation).while_paused();
  Stopwatch frames(world, "Menu");
  for (const bool paused : {false, true, false}) {
    world.set_paused(paused);
    world.frame(250ms);
  }
  for (const double speed : {1.0, 2.0, 0.5}) {
    world.set_time_scale(speed);
    world.frame(250ms);
  }
  EXPECT_EQ(frames.all(&Time::delta), (Durations{250ms, 0ms, 250ms, 250ms, 500ms, 125ms}));
}

TEST(Conformance, Case07_AStepIsPositiveAndADayDoesNotDrift) {
  World world({.step = hertz(60)});
  for (const Duration step : Durations{0s, -1s}) {
    EXPECT_REFUSED(world.set_step(step), "a step must be longer than no time");
    EXPECT_REFUSED(Rate::fixed(step), "a step must be longer than no time");
    EXPECT_REFUSED(World({.step = step}), "a step must be longer than no time");
  }
  const Duration frame = hertz(144);
  for (int i = 0; i < 24 * 3600 * 144; ++i) world.simulate(frame);
  EXPECT_EQ(world.time().tick, 5'184'000U);
  EXPECT_EQ(world.time().elapsed, 24h);
  EXPECT_EQ(world.time().fraction, 0);
}

TEST(Rates, TheUsualRatesAreExactAndOthersAreRoundedOnce) {
  for (const int rate : {10, 20, 24, 25, 30, 48, 50, 60, 64, 72, 90, 100, 120, 128, 144, 240, 360, 1000})
    EXPECT_EQ(hertz(rate) * rate, 1s) << rate;
  EXPECT_EQ(hertz(165).count(), 4'276'364);
  EXPECT_EQ(seconds(0.25), 250ms);
}

TEST(Rates, OneStepIgnoresHowLongTheFrameWas) {
  World world;
  world.group(FixedStep).rate(Rate::one_step(100ms));
  Stopwatch steps(world, FixedStep);
  EXPECT_EQ(steps.runs_in({0s, 10s, 1ms}), (Numbers{1, 1, 1}));
  EXPECT_EQ(steps.all(&Time::elapsed), (Durations{100ms, 200ms, 300ms}));
}

TEST(Rates, AVariableStepCoversAllTheTimeThatPassed) {
  World world;
  world.group(VariableRate).rate(Rate::variable(100ms));
  Stopwatch steps(world, VariableRate);
  EXPECT_EQ(steps.runs_in({60ms, 60ms, 60ms, 500ms}), (Numbers{0, 1, 0, 1}));
  EXPECT_EQ(steps.all(&Time::delta), (Durations{120ms, 560ms}));
}

TEST(Rates, ACustomRateChoosesEachStep) {
  World world;
  const auto halves = [](Duration& backlog, std::uint32_t taken) -> std::optional<Duration> {
    if (taken == 2) return std::nullopt;
    return backlog /= 2;
  };
  world.group("Halves").in(Simulation).rate(Rate::custom(halves));
  Stopwatch steps(world, "Halves");
  steps.runs_in({800ms, 200ms});
  EXPECT_EQ(steps.all(&Time::delta), (Durations{400ms, 200ms, 200ms, 100ms}));
}

TEST(Rates, ASlowGroupInFixedStepCountsTicksHoweverFramesFall) {
  for (const Rate& rate : {Rate::fixed(hertz(10)), Rate::every(6)}) {
    for (const int frames_a_second : {1, 30, 144}) {
      World world;
      world.group("AI").rate(rate);
      Stopwatch steps(world, "AI");
      steps.runs_in(Durations(frames_a_second, hertz(frames_a_second)));
      ASSERT_EQ(steps.seen.size(), 10U);
      for (std::size_t i = 0; i < 10; ++i) EXPECT_EQ(steps.seen[i].tick, 6 * (i + 1));
      EXPECT_EQ(steps.all(&Time::delta), Durations(10, 100ms));
    }
  }
}

TEST(Rates, AFastGroupTakesSubstepsWithItsOwnTime) {
  World world({.step = 100ms});
  world.group("Solver").rate(Rate::fixed(25ms));
  Stopwatch substeps(world, "Solver");
  Stopwatch steps(world, FixedStep);
  world.tick();
  EXPECT_EQ(substeps.all(&Time::elapsed), (Durations{25ms, 50ms, 75ms, 100ms}));
  EXPECT_EQ(steps.all(&Time::delta), Durations{100ms});
}

TEST(Rates, OneOnSimulationKeepsTheGamesSpeed) {
  for (const Rate& rate : {Rate::fixed(hertz(120)), Rate::fixed(hertz(20)), Rate::every(3)}) {
    World world;
    world.group(Simulation).rate(rate);
    for (int frame = 0; frame < 60; ++frame) world.frame(hertz(60));
    EXPECT_EQ(world.time().tick, 60U);
    world.set_paused(true);
    world.frame(1s);
    EXPECT_EQ(world.time().tick, 120U);
  }
}

TEST(Rates, ASystemChangesTheStepForTheRestOfTheFrame) {
  World world({.step = 500ms});
  script(world, "Quicken", [](World& w) { w.set_step(250ms); });
  Stopwatch steps(world, FixedStep);
  steps.runs_in({1s});
  EXPECT_EQ(steps.all(&Time::delta), (Durations{500ms, 250ms, 250ms}));
}

TEST(Rates, ImpossibleTimesAreRefused) {
  World world;
  EXPECT_REFUSED(world.frame(-1ms), "less than no time");
  EXPECT_REFUSED(world.set_time_scale(-1), "time scale");
  EXPECT_REFUSED(world.set_frame_clamp(0s), "frame clamp");
  EXPECT_REFUSED(hertz(0), "a duration must be a number");
  EXPECT_REFUSED(Rate::every(0), "at least 1");
  world.group("Back").rate(
      Rate::custom([](Duration&, std::uint32_t) { return std::optional<Duration>(-1s); }));
  EXPECT_REFUSED(world.tick(), "negative step");
}

TEST(Pause, OnlyPausedRunsAndTimeStandsStill) {
  World world({.step = 1s});
  std::string log;
  logger(world, "fixed ", log);
  logger(world, "paused ", log).in(Paused);
  logger(world, "frame ", log).in(Simulation);
  world.frame(1s);
  world.set_paused(true);
  world.frame(2s);
  EXPECT_EQ(log, "fixed frame paused paused ");
  EXPECT_EQ(world.time().elapsed, 1s);
  EXPECT_EQ(world.time().tick, 3U);
}

TEST(Pause, IsStateAndASystemCanEndIt) {
  World world;
  script(world, "Resume", [](World& w) { w.set_paused(false); }).in(Paused);
  world.set_paused(true);
  const Snapshot paused = world.save();
  world.tick();
  EXPECT_FALSE(world.paused());
  world.restore(paused);
  EXPECT_TRUE(world.paused());
}

}  // namespace
}  // namespace sametick::test
