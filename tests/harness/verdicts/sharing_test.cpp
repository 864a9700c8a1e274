// Checks share their runs, and what shows only in a shared run is a finding too.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

using Sharing = Abacus;

TEST_F(Sharing, AWholeVerifySetsUpAtMostFiftyTimes) {
  for (const std::string habit : {"", "has-thread"}) {
    const Verdict verdict = verify("counts-setups " + habit);
    EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
    EXPECT_LE(sh("cat setups; rm setups").out.size(), 50U) << habit;
  }
}

TEST_F(Sharing, WhatAddsUpOverSeveralMatchesIsFound) {
  const Verdict verdict = verify("tires", "--checks reuse");
  ASSERT_THAT(verdict.causes(), ElementsAre("reuse"));
  EXPECT_THAT(verdict.check("reuse").value("notes", nlohmann::json()).dump(), HasSubstr("several in a row"));
}

TEST_F(Sharing, AnotherChecksFailureDoesNotHideIt) {
  EXPECT_THAT(verify("tires takes-sine", "--checks reuse,libm").causes(), ElementsAre("reuse", "libm"));
}

TEST_F(Sharing, AFaultThatTakesTwoVariationsNamesBoth) {
  EXPECT_EQ(verify("needs-two", "--checks clock").output.exit_code, 0);
  const Verdict verdict = verify("needs-two", "--checks clock,host");
  ASSERT_THAT(verdict.causes(), ElementsAre("clock")) << verdict.output;
  EXPECT_THAT(verdict.check("clock").value("notes", nlohmann::json()).dump(),
              HasSubstr("clock and host are varied"));
}

}  // namespace
}  // namespace sametick::harness::test
