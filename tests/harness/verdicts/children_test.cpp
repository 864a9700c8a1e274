// How a run's process begins and ends, and what is made of that.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

using Children = Abacus;

// As ssh does, it passes on only the standard streams.
constexpr const char* kRemote = R"(printf '%s\n' 'exec env -i "$@" 40<&- 41<&-' >remote; )";

TEST_F(Children, ASuddenEndHasItsExactTick) {
  for (const std::string habit : {"quits", "is-killed"}) {
    const Verdict verdict = verify(habit);
    EXPECT_EQ(verdict.output.exit_code, 3);
    EXPECT_EQ(verdict.scenario.value("error_tick", 0), 40);
    EXPECT_THAT(error_of(verdict), HasSubstr(" at tick 40"));
  }
}

TEST_F(Children, ACrashInTeardownIsCalledThat) {
  const Verdict early = verify("always-dies-at-the-end");
  EXPECT_THAT(error_of(early), HasSubstr("crashed in the teardown hook, right after set-up"));
  EXPECT_FALSE(early.scenario.contains("error_tick"));
  EXPECT_THAT(error_of(verify("dies-after-playing")),
              HasSubstr("crashed in the teardown hook, after tick 60"));
}

TEST_F(Children, TheEndOfAProcessThatTheGameForksIsNotTheGames) {
  const Verdict verdict = verify("forks");
  EXPECT_EQ(verdict.output.exit_code, 0) << verdict.output;
}

TEST_F(Children, ASanitizersReportFailsTheRunAndIsShown) {
  const std::string sanitized = abacus("-sanitized");
  const Verdict verdict = ask(sanitized + " verify --set habits=overflows");
  EXPECT_EQ(verdict.output.exit_code, 3);
  EXPECT_EQ(verdict.scenario.value("error_tick", 0), 40);
  EXPECT_THAT(error_of(verdict), HasSubstr("runtime error: signed integer overflow"));
  const Verdict remote = ask(kRemote + abacus() + " verify --set habits=overflows --exec " +
                             shell_word("bash remote " + sanitized));
  EXPECT_THAT(error_of(remote), HasSubstr("runtime error: signed integer overflow"));
  EXPECT_EQ(ask(sanitized + " verify --checks repeat,restore").output.exit_code, 0);
  EXPECT_EQ(verify("prints-script-error", "--checks repeat").output.exit_code, 0);
}

TEST_F(Children, BehindALauncherHeartbeatsStillGiveTheTickOfAHang) {
  const Verdict verdict = ask(kRemote + abacus() + " verify --set habits=spins --timeout 1 --exec " +
                              shell_word("bash remote " + abacus()));
  EXPECT_THAT(error_of(verdict), HasSubstr("hung at tick 40"));
}

// The run needs 0.3 s of a core, and has to share one with 7 busy loops.
TEST_F(Children, WaitingForACoreIsNoHang) {
  const Output output = sh(R"(core=$(taskset -cp $$ | grep -o '[0-9]*$'); loops=
      for loop in 1 2 3 4 5 6 7; do taskset -c $core sh -c 'while :; do :; done' & loops="$loops $!"; done
      taskset -c $core )" + abacus() +
                           R"( record scenarios/sum.toml -o t --unpinned --set habits=ponders --timeout 1
      code=$?; kill $loops; exit $code)");
  EXPECT_EQ(output.exit_code, 0) << output;
}

TEST_F(Children, AProgramThatIsRebuiltBetweenRunsIsNotBlamed) {
  // The fourth run and those after it get the next build.
  const std::string launcher = "echo >>runs; [ $(wc -l <runs) = 4 ] && cp " + abacus("-next") +
                               " new && mv new game; exec ./game \"$@\"";
  const Verdict verdict = ask("cp " + abacus() + " game; printf %s " + shell_word(launcher) + " >launch; " +
                              abacus() + " verify --jobs 1 --exec 'sh launch'");
  EXPECT_EQ(verdict.output.exit_code, 3);
  EXPECT_THAT(verdict.causes(), IsEmpty());
  EXPECT_THAT(error_of(verdict), HasSubstr("was rebuilt or replaced"));
}

TEST_F(Children, AMainThatDropsItsArgumentsStillGivesItsRuns) {
  for (const std::string kind : {"-deaf", "-tests"}) {
    const Output output = sh("timeout 60 " + abacus(kind));
    EXPECT_EQ(output.exit_code, 0) << output;
    EXPECT_THAT(output.out, HasSubstr("checked: repeat, clock"));
  }
}

}  // namespace
}  // namespace sametick::harness::test
