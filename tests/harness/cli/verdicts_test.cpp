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

TEST_F(Verdicts, ARunKeepsItsStateAtTheFirstMismatchAndStops) {
  const Json traces = ask("puppet verify --checks build --against 'env PUPPET_FLIP_TICK=6 puppet'")
                          .check("build")
                          .at("traces");
  EXPECT_THAT(sh("puppet inspect --tick 6 " + traces.back().get<std::string>()),
              ExitsSaying(0, "\"hp\":995"));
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

}  // namespace
}  // namespace sametick::harness::test
