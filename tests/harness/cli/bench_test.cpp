// What `bench` reports, never how long anything took. The statistics are tested apart, on made-up times.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Bench = Project;
const std::string kBench = "puppet bench scenarios/walk.toml --repetitions 2 ";

TEST_F(Bench, TimesTheTickEachSystemTheDigestAndRollback) {
  const Answer answer = ask(kBench);
  ASSERT_EQ(answer.exit_code, 0) << answer.all();
  const Json& json = answer.json;
  ASSERT_EQ(json.at("systems").size(), 2U);
  EXPECT_EQ(json.at("systems").at(1).at("name"), "Wear");
  for (const Json& timing : {json.at("tick"), json.at("digest"), json.at("systems").at(0), json.at("save"),
                             json.at("restore"), json.at("rollback")}) {
    EXPECT_GT(timing.at("p50_ns"), 0);
    EXPECT_LE(timing.at("p50_ns"), timing.at("p99_ns"));
    EXPECT_LE(timing.at("p99_ns"), timing.at("max_ns"));
    EXPECT_LE(timing.at("worst_tick"), 20);
  }
  EXPECT_EQ(json.at("frame_budget_ns"), 16'666'666);
  EXPECT_GT(json.at("peak_memory_bytes"), 1 << 20);
  EXPECT_THAT(sh(kBench + "--ticks 7"), ExitsSaying(0, "save, restore and rollback were not timed"));
}

TEST_F(Bench, WritesATimelineWithSystemsInsideTheirTicks) {
  ASSERT_THAT(sh(kBench + "--profile profile.json --set 'wear_name=\"<W>'"), ExitsSaying(0, "p99"));
  const Json events = Json::parse(contents("profile.json")).at("traceEvents");
  ASSERT_EQ(events.size(), 1U + 20 * 4);
  const Json& system = events.at(2);
  const Json& tick = events.at(3);
  EXPECT_EQ(system.at("name"), "\"<W>");
  EXPECT_EQ(tick.at("name"), "tick");
  EXPECT_EQ(tick.at("args").at("tick"), 1);
  EXPECT_GE(system.at("ts"), tick.at("ts"));
  EXPECT_LE(system.at("dur"), tick.at("dur"));
}

TEST_F(Bench, ComparesBuildsThatSimulateTheSameThing) {
  const Answer answer = ask(kBench + "--against puppet");
  EXPECT_EQ(answer.exit_code, 0) << answer.all();
  EXPECT_EQ(answer.json.at("changes").size(), 3U);
}

// A sleep takes at least its time on any machine, so this does not depend on speed.
TEST_F(Bench, NamesASystemThatHasBegunToWait) {
  const Answer answer =
      ask("puppet bench scenarios/walk.toml --repetitions 8 --max-regression 5000 "
          "--exec 'env PUPPET_SLEEP_US=2000 puppet' --against puppet");
  EXPECT_EQ(answer.exit_code, 1) << answer.all();
  for (const Json& change : answer.json.at("changes")) {
    if (change.contains("system")) {
      EXPECT_EQ(change.at("regression"), change.at("system") == "Wear") << change;
    }
  }
}

TEST_F(Bench, RefusesToCompareDifferentWork) {
  EXPECT_THAT(sh(kBench + "--against 'env PUPPET_FLIP_TICK=12 puppet'"),
              ExitsSaying(1, "the builds simulate different things from tick 12"));
  EXPECT_THAT(sh(kBench + "--set 'deed=process id'"),
              ExitsSaying(1, "two runs of this build differ from tick 5"));
}

TEST_F(Bench, SaysWhatIsWrong) {
  EXPECT_THAT(sh(kBench + "--max-regression 5"), ExitsSaying(2, "needs --against"));
  EXPECT_THAT(sh(kBench + "--workers 2"), ExitsSaying(2, "no set_workers hook"));
  EXPECT_THAT(sh(kBench + "--ticks 900000000"), ExitsSaying(2, "use --ticks"));
  EXPECT_THAT(sh(kBench + "--profile scenarios/walk.toml"), ExitsSaying(2, "would replace the input"));
  EXPECT_THAT(sh(kBench + "--set deed=crash"), ExitsSaying(3, "crashed at tick 5"));
}

}  // namespace
}  // namespace sametick::harness::test
