// `verify` and `shrink` on what a player sent, and hunting past a harmless difference.
#include "harness/locate/fleet_project.hpp"

namespace sametick::harness::test {
namespace {

class Recordings : public FleetProject {};
class Ignoring : public FleetProject {};

// The key is 7 from tick 2958 to 2960, and again from tick 2979.
constexpr const char* kGust = "FLEET_GUST_TICK=2950";

TEST_F(Recordings, ADumpThatStartsMidMatchGetsItsCauseAndItsLine) {
  play("dump.trace", kGust);
  const Answer found = ask(std::string(kGust) + " fleet verify dump.trace");
  ASSERT_EQ(found.exit_code, 1) << found.all();
  EXPECT_EQ(found.scenario().at("causes"), Json({"clock"}));
  const Json clock = found.check("clock");
  EXPECT_EQ(clock.at("divergence").at("tick"), 2958);
  EXPECT_EQ(clock.at("divergence").at("system"), "Steer");
  const Json& place = clock.at("origins").at(0).at("places").at(0);
  const std::string line = "sed -n " + place.at("line").dump() + "p " +
                           shell_word(absolute_path("tests/harness/locate/fleet/fleet.cpp"));
  EXPECT_THAT(sh(line).out, HasSubstr("// The gust."));
  EXPECT_THAT(sh(std::string(kGust) + " " + clock.at("reproduce").get<std::string>()),
              ExitsSaying(1, "at tick 2958"));
  must(std::string(kGust) + " fleet replay " + clock.at("traces").back().get<std::string>());
}

TEST_F(Recordings, ASoundDumpPassesEveryCheckFromItsCheckpoint) {
  play("dump.trace");
  const Answer passed = ask("fleet verify dump.trace --html page.html");
  ASSERT_EQ(passed.exit_code, 0) << passed.all();
  for (const char* name : {"show", "repeat", "presentation", "restore", "rollback", "reuse", "memory"})
    EXPECT_EQ(passed.check(name).at("status"), "pass") << name;
  EXPECT_THAT(passed.all(), Not(HasSubstr("first differs from")));
  // What happened before the checkpoint is not run again.
  must("FLEET_CRASH_TICK=1000 fleet verify dump.trace --checks repeat,restore,rollback");
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_DICE=1 fleet verify dump.trace --checks restore"),
              ExitsSaying(1, "error[restore]"));
}

TEST_F(Recordings, APassSaysSoIfTheDumpDoesNotReplayHere) {
  play("dump.trace", "FLEET_GLITCH_TICK=2990");
  EXPECT_THAT(sh("fleet verify dump.trace --checks repeat"),
              ExitsSaying(0, "differs from this build's baseline at tick 2990, and no check here explains"));
}

TEST_F(Recordings, TwoPlayersDumpsMayHaveOneName) {
  play("dump.trace");
  const Answer both =
      ask("mkdir bob; cp dump.trace bob; fleet verify dump.trace bob/dump.trace --checks repeat");
  EXPECT_EQ(both.exit_code, 0) << both.all();
  EXPECT_EQ(both.scenario(1).at("name"), "dump-2");
}

TEST_F(Recordings, WhatCannotBeRunIsRefused) {
  play("unsaved.trace", "FLEET_NO_SAVES=1");
  EXPECT_THAT(sh("fleet verify unsaved.trace"), ExitsSaying(2, "holds no checkpoint"));
  play("dump.trace");
  EXPECT_THAT(sh("fleet verify dump.trace --ticks 10"), ExitsSaying(2, "cannot end at tick 10"));
  EXPECT_THAT(sh("fleet verify voyage.toml --from 10"), ExitsSaying(2, "no trace was given"));
  EXPECT_THAT(sh("fleet accept dump.trace"), ExitsSaying(2, "meant to have a golden"));
  EXPECT_THAT(sh("head -c 30 dump.trace > cut.trace; fleet verify cut.trace"), ExitsSaying(2, "truncated"));
}

TEST_F(Recordings, ShrinkingADumpGivesAScenarioThatHoldsItsCheckpoint) {
  play("dump.trace", kGust);
  const Answer shrunk = ask(std::string(kGust) + " fleet shrink dump.trace --checks clock -o small.toml");
  ASSERT_EQ(shrunk.exit_code, 0) << shrunk.all();
  EXPECT_EQ(shrunk.json.at("tick"), 2958);
  EXPECT_EQ(shrunk.json.at("after").at("inputs"), 1);
  must("rm dump.trace");
  EXPECT_THAT(sh(std::string(kGust) + " fleet verify small.toml --checks clock"),
              ExitsSaying(1, "tick 2958"));

  // Once the fault is fixed, it is a scenario like any other.
  must(R"(sed -i '/golden = false/d' small.toml
          fleet accept small.toml --checks repeat
          fleet verify small.toml --checks golden
          fleet bench small.toml --repetitions 2
          fleet record small.toml -o small.trace
          fleet replay small.trace)");
  EXPECT_THAT(sh("FLEET_BLIP_TICK=2957 fleet verify small.toml --checks golden"),
              ExitsSaying(1, "tick 2957"));
}

TEST_F(Recordings, ACheckpointInAScenarioIsChecked) {
  const auto refusal = [&](const std::string& table) {
    add_fleet("bad", 100, table);
    return sh("fleet verify bad.toml");
  };
  EXPECT_THAT(refusal("[checkpoint]\ntick = 100\nsave = \"00\"\n"),
              ExitsSaying(2, "bad.toml:5: `tick` must"));
  EXPECT_THAT(refusal("[checkpoint]\ntick = 5\nsave = \"0g\"\n"), ExitsSaying(2, "bad.toml:6: `save` must"));
  EXPECT_THAT(refusal("[checkpoint]\ntick = 5\nsave = \"\"\nlabels = { a = 1 }\n"),
              ExitsSaying(2, "`labels`"));
  EXPECT_THAT(refusal("[[expect]]\ntick = 4\ncount = { Hull = 1 }\n[checkpoint]\ntick = 5\nsave = \"\"\n"),
              ExitsSaying(2, "tick 4 never comes"));
}

TEST_F(Ignoring, VerifyGoesPastAHarmlessFieldToTheNextFault) {
  const std::string verify = "FLEET_TWINKLES=1 fleet verify voyage.toml --checks entropy,clock";
  EXPECT_EQ(ask(verify).scenario().at("causes"), Json({"entropy"}));
  EXPECT_THAT(sh(verify + " --ignore Hull.glow"), ExitsSaying(0, "--ignore left out `Hull.glow`"));
  EXPECT_THAT(sh(verify + " --ignore Hull.shine"), ExitsSaying(1, "matches nothing"));
  EXPECT_THAT(sh(verify + " --ignore '*'"), ExitsSaying(2, "leaves no state"));

  play("dump.trace", kGust);
  const std::string machine = std::string(kGust) + " FLEET_TWINKLES=1 ";
  const Answer found =
      ask(machine + "fleet verify dump.trace --ignore '*.glow' --junit j.xml --markdown m.md");
  EXPECT_EQ(found.scenario().at("causes"), Json({"clock"})) << found.all();
  EXPECT_EQ(found.scenario().at("left_out"), Json({"Hull.glow"}));
  for (const char* report : {"j.xml", "m.md"}) EXPECT_THAT(contents(report), HasSubstr("Hull.glow"));
  EXPECT_THAT(found.check("clock").at("reproduce").get<std::string>(), HasSubstr("--ignore '*.glow'"));
  must(machine + "fleet replay " + found.check("clock").at("traces").back().get<std::string>());
  EXPECT_THAT(sh(machine + "fleet shrink dump.trace --checks clock --ignore '*.glow' -o small.toml"),
              AllOf(ExitsSaying(0, "at tick 2958"), ExitsSaying(0, "left out `Hull.glow`")));
}

TEST_F(Ignoring, AGoldenStillGuardsTheOtherFields) {
  EXPECT_THAT(sh("fleet accept voyage.toml --ignore Hull.glow"), ExitsSaying(2, "a golden covers all"));
  must("fleet accept voyage.toml --checks repeat");
  const std::string verify = "FLEET_BLIP_TICK=20 fleet verify voyage.toml --checks golden --ignore Hull.glow";
  must(verify);
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=30 " + verify), ExitsSaying(1, "diverged at tick 30"));
  must("rm golden/*; fleet accept voyage.toml --checks repeat --golden-budget 0");
  EXPECT_THAT(sh(verify), ExitsSaying(2, "no state there"));
}

TEST_F(Ignoring, ReplayAndBisectGoPastItToo) {
  play("dump.trace", "FLEET_BLIP_TICK=2980 FLEET_GLITCH_TICK=2990");
  EXPECT_THAT(place(ask("fleet replay dump.trace")), testing::StartsWith("2980 "));
  for (const std::string command : {"replay", "bisect"}) {
    const Answer found = ask("fleet " + command + " dump.trace --ignore Hull.glow");
    EXPECT_THAT(place(found), testing::StartsWith("2990 "));
    EXPECT_THAT(found.all(), HasSubstr("left out `Hull.glow`"));
  }
  // The ignored field differs on the same tick.
  EXPECT_THAT(sh("FLEET_TWINKLES=1 fleet replay dump.trace --ignore Hull.glow --verbose").out,
              AllOf(HasSubstr("Motion.speed"), Not(HasSubstr("entity 0  Hull.glow"))));
  // Traces without state are enough if each can be made again.
  must("FLEET_BLIP_TICK=5 fleet record voyage.toml -o a.trace; fleet-other record voyage.toml -o b.trace");
  EXPECT_EQ(
      place(ask("fleet bisect a.trace b.trace --exec-a 'env FLEET_BLIP_TICK=5 fleet' --exec-b fleet-other "
                "--ignore Hull.glow"))
          .substr(0, 8),
      "40 Steer");
  EXPECT_THAT(sh("fleet replay a.trace --ignore Hull.glow"), ExitsSaying(2, "--ignore cannot tell"));
}

TEST_F(Ignoring, VerboseListsEveryFieldThatDiffers) {
  must(
      "echo tick,a,b,c,d,e,f,g,h | tee a.csv > b.csv; echo 1,1,1,1,1,1,1,1,1 >> a.csv; "
      "echo 1,2,2,2,2,2,2,2,77 >> b.csv");
  EXPECT_THAT(sh("sametick diff a.csv b.csv").out, AllOf(HasSubstr("2 more"), Not(HasSubstr("77"))));
  EXPECT_THAT(sh("sametick diff a.csv b.csv --verbose").out, AllOf(HasSubstr("g and h"), HasSubstr("77")));
}

}  // namespace
}  // namespace sametick::harness::test
