// Which saves `restore` tries depends on the scenario alone, and costs a fixed number of set-ups.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

using Saves = Abacus;

// The fuse burns for 4 ticks of 2,000, so the 8 loads in fresh processes miss it.
constexpr const char* kLongMatch = "--checks restore --ticks 2000 --set when=1234";

TEST_F(Saves, AShortFaultIsFoundHoweverTheGameIsSetUp) {
  for (const std::string habit :
       {"", "sets-up-slowly", "has-thread", "maps-shared", "has-thread loads-once"}) {
    const Verdict verdict = verify("fuse " + habit, kLongMatch);
    ASSERT_THAT(verdict.causes(), ElementsAre("restore")) << habit;
    EXPECT_EQ(verdict.check("restore")["divergence"]["tick"], 1238) << habit;
  }
}

// In so long a match some fuses burn between two saves, and only a rollback that runs into one finds it.
TEST_F(Saves, AFailedRollbackShowsRestoreWhereToSave) {
  int prompted = 0;
  for (int when = 3000; when < 3012 && prompted == 0; ++when) {
    const Verdict verdict =
        verify("fuse", "--checks restore,rollback --ticks 8000 --set when=" + std::to_string(when));
    if (verdict.status_of("rollback") != "fail") continue;
    EXPECT_THAT(verdict.causes(), ElementsAre("restore")) << when;
    prompted +=
        verdict.check("restore").value("reproduce", "").find("restore,rollback") != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(prompted, 0);
}

TEST_F(Saves, WhatALoadLosesIsCarriedOnUntilItShows) {
  const Verdict verdict = verify("fuse pays-late", kLongMatch);
  ASSERT_THAT(verdict.causes(), ElementsAre("restore"));
  EXPECT_EQ(verdict.check("restore")["divergence"]["tick"], 1734);
}

TEST_F(Saves, ThePlaceInAFileDoesNotLeakFromOneLoadToTheNext) {
  ASSERT_EQ(sh("printf abcdefgh >tape").exit_code, 0);
  EXPECT_THAT(verify("reads-tape", kLongMatch).causes(), ElementsAre("restore"));
}

TEST_F(Saves, AnHonestGameIsSetUpAsOftenForALongMatchAsForAShortOne) {
  for (const std::string habit : {"", "has-thread", "maps-shared"}) {
    const auto setups = [&](const std::string& ticks) {
      const Verdict verdict = verify("counts-setups " + habit, "--checks restore,rollback --ticks " + ticks);
      EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
      EXPECT_THAT(verdict.check("restore").value("covered", ""),
                  HasSubstr(habit.empty() ? "copies" : "one instance"));
      return sh("cat setups; rm setups").out.size();
    };
    const std::size_t few = setups("20");
    EXPECT_EQ(setups("2000"), few) << habit;
    EXPECT_LT(few, 20U);
  }
}

TEST_F(Saves, AGameThatCanLoadOnlyIntoAFreshInstancePasses) {
  EXPECT_EQ(verify("loads-once", "--checks restore").output.exit_code, 0);
  EXPECT_EQ(verify("has-thread loads-once", "--checks restore").output.exit_code, 0);
}

}  // namespace
}  // namespace sametick::harness::test
