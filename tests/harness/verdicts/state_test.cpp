// State that cannot be trusted: changed by showing it, never changing, or not the same on every CPU.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

using ShownState = Abacus;

TEST_F(ShownState, AnHonestGamePassesEveryCheck) {
  const Verdict verdict = verify("");
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
  EXPECT_EQ(verdict.status_of("show"), "pass");
  EXPECT_EQ(verdict.status_of("activity"), "pass");
}

TEST_F(ShownState, AShowHookThatChangesTheGameIsTheOnlyCause) {
  for (const auto& [habit, tick] :
       {std::pair("rounds-when-shown", 41), {"counts-when-shown", 1}, {"drains-when-shown", 1}}) {
    const Verdict verdict = verify(habit);
    ASSERT_THAT(verdict.causes(), ElementsAre("show")) << habit;
    const nlohmann::json divergence = verdict.check("show").at("divergence");
    EXPECT_EQ(divergence.at("tick"), tick) << habit;
    EXPECT_EQ(divergence.at("hook"), "show");
    EXPECT_EQ(divergence.at("component"), "Beads");
    EXPECT_THAT(ask(verdict.check("show").at("reproduce")).causes(), ElementsAre("show"));
  }
}

TEST_F(ShownState, ItIsNotCalledUnexplainedWhenAnotherCheckStumblesOnIt) {
  EXPECT_THAT(verify("counts-when-shown", "--checks restore").causes(), ElementsAre("show"));
}

TEST_F(ShownState, StateThatNeverChangesIsBadInputUnlessWaived) {
  for (const std::string flags : {"", "--checks repeat"}) {
    const Verdict verdict = verify("stands-still", flags);
    EXPECT_EQ(verdict.output.exit_code, 2);
    EXPECT_THAT(verdict.check("activity").value("message", ""), HasSubstr("never changes"));
  }
  write_scenario("[skip]\nactivity = 'a paused game must stay paused'\n");
  EXPECT_EQ(verify("stands-still").output.exit_code, 0);
}

TEST_F(ShownState, AChangeThatFreezesTheGameFailsItsGoldenAndIsNotAccepted) {
  write_scenario("", true);
  ASSERT_EQ(sh(abacus() + " accept --checks repeat && cp golden/sum.trace kept").exit_code, 0);
  write_scenario("[params]\nhabits = 'stands-still'\n", true);
  EXPECT_EQ(sh(abacus() + " verify --checks golden").exit_code, 1);
  EXPECT_NE(sh(abacus() + " accept --checks repeat").exit_code, 0);
  EXPECT_EQ(sh("cmp golden/sum.trace kept").exit_code, 0);
}

TEST_F(ShownState, ANanOnOneTickFailsAPortableScenarioAndGetsNoGolden) {
  const std::string divides = "[params]\nhabits = 'divides'\n";
  write_scenario("portable = true\n" + divides, true);
  EXPECT_EQ(sh(abacus() + " accept --checks repeat").exit_code, 1);
  EXPECT_NE(sh("test -e golden/sum.trace").exit_code, 0);
  write_scenario("portable = true\n" + divides);
  const Verdict verdict = verify("divides");
  EXPECT_THAT(verdict.causes(), ElementsAre("fpenv"));
  EXPECT_THAT(verdict.check("fpenv").value("message", ""), HasSubstr("at tick 40"));
  EXPECT_EQ(verify("").output.exit_code, 0);
  write_scenario(divides, true);
  EXPECT_EQ(sh(abacus() + " accept --checks repeat").exit_code, 0);
}

TEST_F(ShownState, TheMathsLibraryIsCheckedUnlessTheScenarioOptsOut) {
  EXPECT_THAT(verify("takes-sine").causes(), ElementsAre("libm"));
  EXPECT_EQ(verify("takes-sine").status_of("fpenv"), "skipped");
  EXPECT_EQ(verify("").status_of("libm"), "skipped");
  EXPECT_EQ(verify("", "--checks libm").output.exit_code, 0);
  write_scenario("portable = false\n");
  EXPECT_THAT(verify("takes-sine").causes(), IsEmpty());
  EXPECT_THAT(verify("takes-sine", "--checks libm").causes(), ElementsAre("libm"));
}

}  // namespace
}  // namespace sametick::harness::test
