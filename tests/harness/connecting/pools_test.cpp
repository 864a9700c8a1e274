// Pools and arenas that tell of their blocks.
#include "mill.hpp"

namespace sametick::harness::test {
namespace {

class Pools : public Connected {
  void SetUp() override { SKIP_WITHOUT_SHIM(); }
};

TEST_F(Pools, HideAFaultOnlyWhileTheySayNothing) {
  for (const std::string habit : {"unset", "stale"}) {
    EXPECT_EQ(verify(habit + " silent", "--checks memory").status_of("memory"), "pass");
    EXPECT_THAT(verify(habit, "--checks memory --explain 0").causes(), ElementsAre("memory"));
  }
  EXPECT_EQ(verify("", "--checks memory").status_of("memory"), "pass");
}

TEST_F(Pools, AReadAfterAnArenasResetIsAReadAfterFree) {
  EXPECT_THAT(verify("stale", "--checks memory --explain 0").check("memory").value("explanation", ""),
              HasSubstr("after it was freed"));
}

TEST_F(Pools, TheOriginIsTheLineThatAskedTheArena) {
  EXPECT_THAT(line_of(verify("stale", "--checks memory"), "memory", "allocated"),
              HasSubstr("allocates the sack"));
  EXPECT_THAT(line_of(verify("unset", "--checks memory"), "memory", "allocated"),
              HasSubstr("allocates the sack"));
}

TEST_F(Pools, TheOriginNamesTheMemberOfABlockInAStaticZone) {
  const Verdict verdict = verify_example("crawler", "--checks memory --set bug=unset-stun");
  EXPECT_THAT(verdict.check("memory").at("origins").at(0).value("variable", ""),
              testing::EndsWith("stunned"));
  EXPECT_THAT(line_of(verdict, "memory", "allocated"), HasSubstr("= zone_allocate("));
}

}  // namespace
}  // namespace sametick::harness::test
