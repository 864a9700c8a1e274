// Faults that a check could easily miss, and harmless things that it could easily blame.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Disturbances = Project;

TEST_F(Disturbances, ASaveThatChangesTheSimulationIsFoundThoughEveryLoadAgrees) {
  add_scenario("walk", "[params]\ndeed = 'draw on save'\ndeed_tick = 150\n", 300);
  const Output output = sh("puppet verify --checks restore");
  EXPECT_THAT(output, ExitsSaying(1, "saved at tick 150, and ran on without loading"));
  EXPECT_THAT(output.all(),
              AllOf(HasSubstr("at tick 151, in system Move"), HasSubstr("the save hook changes")));
}

TEST_F(Disturbances, ARareEventOfALongMatchIsRolledBack) {
  add_scenario("walk",
               "[params]\ndeed = 'once only'\ndeed_tick = 17000\n"
               "[[input]]\ntick = 17000\nname = 'push'\nvalue = 1\n",
               30000);
  const Answer answer = ask("puppet verify --checks rollback");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_THAT(answer.check("rollback").dump(), HasSubstr("saved at tick 16999,"));
}

TEST_F(Disturbances, PhasesAreNotWatchedInASecondSetUp) {
  EXPECT_EQ(sh("puppet verify --checks reuse --set deed='warm up'").exit_code, 0);
}

TEST_F(Disturbances, AnEngineOfOneMatchAProcessCanBeRestored) {
  EXPECT_EQ(sh("puppet verify --checks restore --set deed='one match'").exit_code, 0);
}

TEST_F(Disturbances, AMatchThatTheSimulationRefusesLeavesNothingBehindToBlame) {
  EXPECT_THAT(sh("puppet verify --checks reuse --set deed='only seed 7' -v"),
              ExitsSaying(0, "refused a match with another seed"));
  EXPECT_THAT(sh("puppet verify --checks reuse --set deed='one match'"), ExitsSaying(1, "played twice"));
}

TEST_F(Disturbances, ACrashInTeardownFailsTheCheckButHidesNoDivergence) {
  EXPECT_THAT(sh("puppet verify --checks restore --set deed='crash at the end'"), ExitsSaying(1, "SIGABRT"));
  const Answer answer = ask("puppet verify --checks restore --set deed='differ, then crash'");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.check("restore").at("divergence").at("system"), "Move");
}

TEST_F(Disturbances, AReorderHookThatDoesNothingDoesNotPass) {
  replace_file(path("stubborn.toml"),
               "simulation = 'stubborn'\nseed = 1\nticks = 5\n[params]\nwear_after = ''\n");
  for (const std::string flags : {"", " --set deed=substeps"}) {
    EXPECT_THAT(sh("puppet verify stubborn.toml --checks order" + flags),
                ExitsSaying(2, "kept their declared order"));
  }
}

TEST_F(Disturbances, BeingSuspendedIsNoHang) {
  add_deed("walk", "suspend");
  EXPECT_EQ(sh("puppet record scenarios/walk.toml -o walk.trace --timeout 3").exit_code, 0);
}

}  // namespace
}  // namespace sametick::harness::test
