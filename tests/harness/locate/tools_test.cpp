// What other people's tools make of ours: gdb, and git.
#include "fleet_project.hpp"

namespace sametick::harness::test {
namespace {

class Debugger : public FleetProject {
 protected:
  // Runs the printed command, and then has gdb say where the game is.
  [[nodiscard]] Output debug(const Answer& answer) const {
    std::string command = answer.json.value("debug", "");
    const std::size_t arguments = command.find(" --args");
    if (arguments == std::string::npos) return answer;
    return sh(command.insert(
        arguments, R"( -nx -batch -ex 'printf "tick %ld, %ld done\n", (long)fleet_tick, )"
                   R"((long)fleet_systems_done' -ex 'break steer' -ex continue -ex 'backtrace 1')"));
  }
};

TEST_F(Debugger, StopsJustBeforeTheGuiltySystemOfAScenario) {
  const Output output = debug(ask("fleet bisect voyage.toml --set ships=200 --exec-a fleet-other"));
  EXPECT_THAT(output, ExitsSaying(0, "stopping before Steer on tick 40"));
  EXPECT_THAT(output.out, AllOf(HasSubstr("SIGTRAP"), HasSubstr("tick 40, 1 done"), HasSubstr("fleet.cpp:")));
}

TEST_F(Debugger, StopsJustBeforeTheGuiltySystemOfADump) {
  play("dump.trace", "FLEET_GLITCH_TICK=2950");
  EXPECT_THAT(debug(ask("fleet bisect dump.trace")), ExitsSaying(0, "tick 2950, 1 done"));
}

TEST_F(Debugger, StopsWhereVerifyFoundAFault) {
  must("fleet accept voyage.toml --checks repeat");
  const Answer answer = ask("FLEET_BLIP_TICK=17 fleet verify voyage.toml --checks golden");
  EXPECT_THAT(debug({{}, answer.check("golden")}), ExitsSaying(0, "tick 17, 3 done"));
}

TEST_F(Debugger, LetsTheRunGoOnWithoutOne) {
  must("fleet record voyage.toml -o a.trace");
  const Output output = sh("fleet replay a.trace --break 0");
  EXPECT_THAT(output, ExitsSaying(0, "no debugger is attached"));
  EXPECT_THAT(output.out, HasSubstr("agree on ticks 0 to 100"));
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=3 fleet replay a.trace --break 9:Move"), ExitsSaying(1, "at tick 3"));
}

TEST_F(Debugger, RefusesAPlaceThatIsNeverReached) {
  const std::string line = "fleet replay voyage.toml --break ";
  EXPECT_THAT(sh(line + "101"), ExitsSaying(2, "runs ticks 0 to 100"));
  EXPECT_THAT(sh(line + "5:Stear"), ExitsSaying(2, "did you mean `Steer`?"));
  EXPECT_THAT(sh(line + "5:script"), ExitsSaying(2, "script did not run on tick 5"));
  EXPECT_THAT(sh(line + "Steer"), ExitsSaying(2, "TICK:SYSTEM"));
  EXPECT_THAT(sh(line + "5 --exec fleet"), ExitsSaying(2, "runs in this process"));
}

using GitBisect = FleetProject;

// Commit 6 brings the fault. Commits 3 and 4 crash, and lie in the middle, where git looks first.
TEST_F(GitBisect, FindsTheCommitPastOnesThatDoNotRun) {
  const Output output = sh(R"(set -e
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 LC_ALL=C
    git init -q repository && cp voyage.toml repository && cd repository
    fleet accept voyage.toml --checks repeat
    for commit in 0 1 2 3 4 5 6 7 8; do
      case $commit in 3|4) change=FLEET_CRASH_TICK=20;; 6|7|8) change=FLEET_GLITCH_TICK=30;; *) change=;; esac
      printf '#!/bin/sh\n# %s\nexec env %s fleet "$@"\n' $commit "$change" >game && chmod +x game
      git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm "commit $commit"
    done
    git bisect start HEAD HEAD~8
    git bisect run ./game verify voyage.toml --checks golden --git-bisect
    git bisect log)");
  EXPECT_EQ(output.exit_code, 0) << output;
  EXPECT_THAT(output.out, testing::ContainsRegex("# skip: .[0-9a-f]+. commit 4"));
  EXPECT_THAT(output.out, testing::ContainsRegex("# first bad commit: .[0-9a-f]+. commit 6"));
}

TEST_F(GitBisect, SaysSoIfNothingOutsideTheCommitIsCompared) {
  add_fleet("shrunk", 10, "golden = false\n");
  const std::string line = "fleet verify shrunk.toml --git-bisect --checks repeat";
  EXPECT_THAT(sh(line), ExitsSaying(0, "no golden and no --against"));
  EXPECT_THAT(sh(line + ",build --against fleet").all(), Not(HasSubstr("no golden and no --against")));
}

TEST_F(GitBisect, CountsADivergenceAsBadWhateverElseWentWrong) {
  must(
      "fleet accept voyage.toml --checks repeat; fleet record voyage.toml -o a.trace; echo x | tee "
      "broken.toml broken.trace");
  for (const std::string command :
       {"verify voyage.toml broken.toml --checks golden", "replay a.trace broken.trace"}) {
    const std::string line = " fleet " + command + " --git-bisect";
    EXPECT_EQ(sh(line).exit_code, 125) << command;
    EXPECT_EQ(sh("FLEET_GLITCH_TICK=30" + line).exit_code, 1) << command;
  }
}

}  // namespace
}  // namespace sametick::harness::test
