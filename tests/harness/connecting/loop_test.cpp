// An engine that is driven from inside a loop which never returns.
#include "mill.hpp"

namespace sametick::harness::test {
namespace {

using Loop = Connected;

TEST_F(Loop, GivesTheTicksThatATickHookGives) {
  const Verdict looping = verify("");
  EXPECT_EQ(looping.output.exit_code, 0) << looping.output;
  EXPECT_EQ(looping.status_of("rollback"), "pass");
  EXPECT_EQ(verify("", "--checks repeat", "MILL_IS_OLD=1").scenario.at("digest"),
            looping.scenario.at("digest"));
  EXPECT_EQ(verify("frames", "--checks repeat").scenario.at("digest"), looping.scenario.at("digest"));
}

TEST_F(Loop, IsStartedAgainOnlyIfItCanBeTornDown) {
  EXPECT_EQ(verify("lingers", "--checks repeat,reuse").status_of("reuse"), "skipped");
  EXPECT_THAT(verify("lingers", "--checks reuse", "MILL_RESTARTS=1").causes(), ElementsAre("reuse"));
  EXPECT_EQ(verify("", "--checks reuse", "MILL_RESTARTS=1").status_of("reuse"), "pass");
}

TEST_F(Loop, ThatKeepsTimeHasItsPacingChecked) {
  EXPECT_EQ(verify("frames", "--checks pacing").status_of("pacing"), "pass");
  EXPECT_THAT(verify("frames per-frame", "--checks pacing").causes(), ElementsAre("pacing"));
}

TEST_F(Loop, HasItsStackFilledAndItsFloatModesVaried) {
  SKIP_WITHOUT_SHIM();
  EXPECT_THAT(verify("local", "--checks memory").check("memory").value("explanation", ""),
              HasSubstr("local variable"));
  EXPECT_THAT(verify("", "--checks fpenv").causes(), ElementsAre("fpenv"));
}

TEST_F(Loop, RaisesNoAlarmUnderAddressSanitizer) {
  SKIP_WITHOUT_SHIM();
  const Output output =
      sh("MILL_RESTARTS=1 " + mill("-sanitized") + " verify mill.toml --checks rollback,reuse");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST_F(Loop, CanBeReplayedToABreakpointAndTimed) {
  const Output output = sh(mill() + " record mill.toml -o t.trace && " + mill() + " replay t.trace && " +
                           mill() + " bench mill.toml --set habits=rarely");
  EXPECT_EQ(output.exit_code, 0) << output;
  const Output stopped =
      sh("gdb -batch -ex run -ex 'print mill.tick' --args " + mill() + " replay t.trace --break 8");
  EXPECT_THAT(stopped.out, HasSubstr("= 7\n")) << stopped;
}

TEST_F(Loop, EachMistakeFailsTheRunWithItsCause) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"quits", "the loop hook returned before the run was over"},
      {"idle", "the loop hook returned without calling sametick_next_tick"},
      {"frames both", "and not both"},
      {"thread", "on the loop hook's own thread"}};
  for (const auto& [habits, message] : mistakes) {
    const Output output = verify(habits).output;
    EXPECT_EQ(output.exit_code, 3) << output;
    EXPECT_THAT(output.out, HasSubstr(message));
  }
  EXPECT_THAT(verify("stray", "", "MILL_IS_OLD=1").output.out, HasSubstr("belong in the loop hook"));
}

}  // namespace
}  // namespace sametick::harness::test
