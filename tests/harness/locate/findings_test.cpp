// A finding shows the values of the moment that it blames, and every command that it prints works.
#include "fleet_project.hpp"

namespace sametick::harness::test {
namespace {

class Findings : public FleetProject {
 protected:
  // Runs the `debug:` command, and then has gdb say where the game is. `machine` sets FLEET_ variables.
  [[nodiscard]] Output debug(const std::string& machine, const Json& finding,
                             const std::string& then = "") const {
    std::string command = finding.value("debug", "");
    const std::size_t arguments = command.find(" --args");
    if (arguments == std::string::npos) return sh("echo there is no debug command; false");
    return sh(
        machine + " " +
        command.insert(
            arguments,
            R"( -nx -batch -ex 'printf "tick %ld, hook wrote %ld\n", (long)fleet_tick, (long)fleet_hook_wrote' )" +
                then));
  }

  [[nodiscard]] static std::string command_in_help(const Json& finding) {
    const std::string help = finding.at("help");
    const std::string_view mark = "with: ";
    return help.substr(help.find(mark) + mark.size());
  }
};

TEST_F(Findings, OfThePresentHookHaveItsValuesAndStopBeforeIt) {
  const std::string machine = "FLEET_PRESENT_HEALS_TICK=20";
  const Json check = ask(machine + " fleet verify voyage.toml --checks presentation").check("presentation");
  const Json& found = check.at("divergence");
  EXPECT_EQ(found.at("hook"), "present");
  EXPECT_EQ(found.at("a"), "99980");
  EXPECT_EQ(found.at("b"), "7");
  EXPECT_THAT(debug(machine, check), AllOf(ExitsSaying(0, "before the present hook on tick 21"),
                                           ExitsSaying(0, "tick 20, hook wrote 0")));

  // Only one of the two runs presents, and it may be named first.
  const Answer reversed = ask(machine + " fleet bisect " + check.at("traces").at(1).get<std::string>() + " " +
                              check.at("traces").at(0).get<std::string>());
  EXPECT_THAT(debug(machine, reversed.json), ExitsSaying(0, "tick 20, hook wrote 0"));
}

TEST_F(Findings, OfALoadPutTheFieldThatBrokeFirstAndStopBeforeIt) {
  // The next tick works the speed out afresh, so losing it does no harm.
  const std::string machine = "FLEET_LOAD_LOSES_SPEED=1 FLEET_LOAD_LOSES_COMBO=1";
  for (const std::string name : {"restore", "rollback"}) {
    SCOPED_TRACE(name);
    const Json check = ask((machine + " fleet verify voyage.toml --checks ").append(name)).check(name);
    EXPECT_EQ(check.at("divergence").at("hook"), "load");
    EXPECT_EQ(check.at("divergence").at("field"), "combo");
    EXPECT_THAT(debug(machine, check),
                AllOf(ExitsSaying(0, "before the load hook"), ExitsSaying(0, "hook wrote 0")));
    EXPECT_EQ(ask(machine + " " + check.at("reproduce").get<std::string>()).check(name).at("divergence"),
              check.at("divergence"));
  }
  play("dump.trace");
  EXPECT_THAT(debug(machine, ask(machine + " fleet bisect dump.trace").json),
              ExitsSaying(0, "tick 0, hook wrote 0"));
}

TEST_F(Findings, OfALoadNameWhatBreaksOnlyOnTheNextTick) {
  EXPECT_THAT(
      sh("FLEET_LOAD_LOSES_SPEED=1 FLEET_LOAD_LOSES_DICE=1 fleet verify voyage.toml --checks restore"),
      ExitsSaying(1, "once a tick has run: Hull"));
}

TEST_F(Findings, OfARollbackHaveTheValuesOfTheLoadAndNotOfTheTickAfterIt) {
  const Json check =
      ask("FLEET_LOAD_LOSES_HP=1 fleet verify voyage.toml --checks rollback").check("rollback");
  EXPECT_EQ(check.at("divergence").at("b"), "0");
}

TEST_F(Findings, OfACrashedBaselineKeepTheTicksBeforeAndStopThere) {
  const std::string machine = "FLEET_CRASH_TICK=30";
  const Json scenario = ask(machine + " fleet verify voyage.toml --set ships=5").scenario();
  EXPECT_EQ(scenario.at("crash").at("tick"), 30);
  EXPECT_THAT(scenario.at("crash").at("stack").at(0).value("file", ""), testing::EndsWith("fleet.cpp"));
  EXPECT_THAT(sh(machine + " fleet replay " + scenario.at("traces").at(0).get<std::string>()),
              ExitsSaying(0, "agree on ticks 0 to 29"));
  EXPECT_THAT(debug(machine, scenario, "-ex continue"),
              AllOf(ExitsSaying(0, "tick 29,"), ExitsSaying(0, "SIGABRT")));

  must("fleet record voyage.toml -o a.trace");
  for (const char* command :
       {" fleet replay a.trace", " fleet bisect a.trace", " fleet bisect voyage.toml"}) {
    const Answer answer = ask(machine + command);
    EXPECT_EQ(answer.exit_code, 3);
    EXPECT_EQ(answer.json.at("error_tick"), 30);
    EXPECT_THAT(debug(machine, answer.json, "-ex continue"), ExitsSaying(0, "SIGABRT")) << command;
  }
}

// The first of these crashes needs an input of the very tick that its trace lacks.
TEST_F(Findings, OfACrashUnderAVariationCrashInTheDebugger) {
  const std::pair<std::string, std::string> cases[] = {{"FLEET_HOVER_CRASH_TICK=10", "presentation"},
                                                       {"FLEET_LOAD_CRASHES=1", "restore"},
                                                       {"FLEET_LOAD_CRASHES=1", "rollback"},
                                                       {"FLEET_SAVE_CRASHES=1", "restore"}};
  for (const auto& [machine, name] : cases) {
    const Json check = ask((machine + " fleet verify voyage.toml --checks ").append(name)).check(name);
    EXPECT_THAT(debug(machine, check, "-ex continue").out, HasSubstr("received signal SIGABRT")) << check;
  }
}

TEST_F(Findings, OfACrashInSetUpCrashInTheDebugger) {
  const std::string machine = "FLEET_SETUP_CRASHES=1";
  EXPECT_THAT(debug(machine, ask(machine + " fleet verify voyage.toml").scenario()).out,
              HasSubstr("received signal SIGABRT"));
}

TEST_F(Findings, OfABuildThatLacksAFieldNameThatField) {
  const std::string line = "fleet verify voyage.toml --checks build --against 'env FLEET_NO_GLOW=1 fleet'";
  const Output output = sh(line);
  EXPECT_THAT(output, ExitsSaying(1, "Hull.glow was removed"));
  EXPECT_THAT(output.all(), AllOf(Not(HasSubstr("set-up")), Not(HasSubstr("-ffp-contract"))));
  EXPECT_THAT(sh(command_in_help(ask(line).check("build"))), ExitsSaying(0, "agree on ticks 0 to 100"));
}

TEST_F(Findings, GiveHelpAndRerunCommandsThatWork) {
  must(command_in_help(ask("fleet verify voyage.toml --checks golden").check("golden")) +
       " --checks repeat --force");
  must("fleet verify voyage.toml --checks golden");

  const std::string machine = "FLEET_GLITCH_TICK=30 ";
  EXPECT_EQ(place(ask(machine + command_in_help(ask(machine + "fleet replay golden/voyage.trace").json))),
            "30 Steer 2 Motion.speed");

  const Answer shrunk = ask("FLEET_CRASH_TICK=3 fleet shrink voyage.toml -o small.toml");
  EXPECT_THAT(sh("FLEET_CRASH_TICK=3 " + shrunk.json.at("reproduce").get<std::string>()),
              ExitsSaying(3, "crashed at tick 3"));
}

TEST_F(Findings, OfALongScenarioStartTheBaselineFromASave) {
  const std::string line =
      "fleet verify voyage.toml --ticks 4000 --set ships=4 --checks restore,build --against 'env "
      "FLEET_GLITCH_TICK=3900 fleet'";
  const Json check = ask(line).check("build");
  EXPECT_EQ(place({{}, check}), "3900 Steer 2 Motion.speed");
  EXPECT_GT(ask("fleet replay " + check.at("traces").at(0).get<std::string>()).json.at("compared").at(0),
            3000);
}

TEST_F(Findings, ATraceGivenAsAScenarioIsCalledATrace) {
  must("fleet record voyage.toml -o a.trace");
  for (const char* command : {"list a.trace", "record a.trace -o b.trace", "bench a.trace"})
    EXPECT_THAT(sh(std::string("fleet ") + command), ExitsSaying(2, "is a trace, not a scenario"));
}

}  // namespace
}  // namespace sametick::harness::test
