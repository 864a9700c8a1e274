// The edges at which a verdict could turn into a false pass.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Verdicts = Project;

TEST_F(Verdicts, RunsThatDifferOnlyOnTheFirstTickOrTheLastFail) {
  for (const int tick : {0, 20}) {
    const Answer answer =
        ask("puppet verify --checks repeat --set deed=blink --set deed_tick=" + std::to_string(tick));
    EXPECT_EQ(answer.exit_code, 1) << tick;
    EXPECT_EQ(answer.check("repeat").at("divergence").at("tick"), tick);
  }
  EXPECT_EQ(ask("puppet verify --checks repeat --set deed=blink --set deed_tick=21").exit_code, 0);
}

TEST_F(Verdicts, ADivergenceThatNeverComesBackStillHasItsValues) {
  replace_file(path("once"),
               "[ -e flipped ] || export PUPPET_FLIP_TICK=6; touch flipped; exec puppet \"$@\"");
  const Json divergence =
      ask("puppet verify --checks build --against 'sh once'").check("build").at("divergence");
  EXPECT_EQ(divergence.at("tick"), 6);
  EXPECT_EQ(divergence.value("b", ""), "995");
}

TEST_F(Verdicts, AGoldenOfAnotherLengthFails) {
  accept();
  for (const int ticks : {19, 21}) {
    add_scenario("walk", "", ticks);
    EXPECT_THAT(sh("puppet verify --checks golden"), ExitsSaying(1, "the golden has ticks 0 to 20"));
  }
}

TEST_F(Verdicts, AnUnmetExpectationOnTheLastTickFailsAmongChecksThatPass) {
  const auto expecting = [&](const std::string& count) {
    add_scenario("walk",
                 "golden = false\n[[expect]]\ntick = 1\ncount = { Body = 3 }\n[[expect]]\ntick = 20\ncount = "
                 "{ Body = " +
                     count + " }\n");
    return sh("puppet verify --checks expect,repeat,restore");
  };
  EXPECT_THAT(expecting("4"), ExitsSaying(1, "at tick 20, expected 4 entities with Body, found 3"));
  EXPECT_EQ(expecting("3").exit_code, 0);
}

TEST_F(Verdicts, OneFailedScenarioFailsTheSuiteWhereverItComes) {
  add_deed("a", "process id");
  EXPECT_EQ(sh("puppet verify --checks repeat --jobs 1").exit_code, 1);
  EXPECT_EQ(sh("mv scenarios/a.toml scenarios/z.toml; puppet verify --checks repeat --jobs 1").exit_code, 1);
}

TEST_F(Verdicts, ScenariosBehindALinkAreRunOnce) {
  add_deed("more/flaky", "process id");
  const Answer answer =
      ask("mv scenarios/more .; ln -s ../more scenarios/more; ln -s ../scenarios more/back; puppet verify "
          "--checks repeat");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.json.at("scenarios").size(), 2U);
}

TEST_F(Verdicts, ASimulationCanDeclineOnlyAKnownDisturbance) {
  EXPECT_THAT(sh("puppet verify --checks restore --set skip=restore"), ExitsSaying(2, "skipped: on request"));
  EXPECT_THAT(sh("puppet verify --set skip=restor"), ExitsSaying(3, "did you mean `restore`"));
  EXPECT_THAT(sh("puppet verify --set skip=everything"), ExitsSaying(3, "; the nearest is `"));
  EXPECT_THAT(sh("puppet verify --set skip=golden"), ExitsSaying(3, "only a scenario's [skip]"));
}

TEST_F(Verdicts, AnotherBuildThatLacksTheSimulationHasNotDiverged) {
  const std::string against = "puppet verify --checks build --against ";
  EXPECT_THAT(sh(against + shell_word(program("sametick"))), ExitsSaying(2, "unknown simulation `puppet`"));
  EXPECT_THAT(sh(against + "true"), ExitsSaying(3, "calls sametick_main"));
}

TEST_F(Verdicts, TracesOfDifferentMatchesCanBothReplay) {
  EXPECT_THAT(sh("for seed in 1 2; do puppet record scenarios/walk.toml --seed $seed -o $seed.trace; done; "
                 "puppet replay 1.trace 2.trace"),
              ExitsSaying(0, "the traces are of different matches"));
}

}  // namespace
}  // namespace sametick::harness::test
