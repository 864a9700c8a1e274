#include "fleet_project.hpp"

namespace sametick::harness::test {
namespace {

using Bisect = FleetProject;

TEST_F(Bisect, BlamesTheSystemWhoseArithmeticDiffersAndNotThoseThatSpreadIt) {
  const Answer answer = ask("fleet bisect voyage.toml --set ships=200 --exec-b fleet-other");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_THAT(place(answer), testing::MatchesRegex("40 Steer [0-9]+ Motion.speed"));
  EXPECT_THAT(answer.json.at("divergence").at("components"), testing::Contains("Hull"));
  EXPECT_EQ(answer.json.at("reproduced"), true);
  EXPECT_THAT(sh("fleet bisect voyage.toml --exec-b fleet-other"), ExitsSaying(1, "1 ULP; was "));
}

TEST_F(Bisect, FindsNothingWhereTheBuildsAgree) {
  const Answer answer = ask("sametick bisect voyage.toml --ticks 39 --exec-a fleet --exec-b fleet-other");
  EXPECT_EQ(answer.exit_code, 0);
  EXPECT_EQ(answer.json.at("compared"), Json({0, 39}));
  EXPECT_THAT(sh("fleet bisect voyage.toml"), ExitsSaying(0, "agree on ticks 0 to 100"));
}

TEST_F(Bisect, FindsADivergenceThatLastsOneTick) {
  EXPECT_EQ(place(ask("fleet bisect voyage.toml --exec-b 'env FLEET_BLIP_TICK=17 fleet'")),
            "17 Wear 0 Hull.glow");
}

TEST_F(Bisect, RunsTracesOfDigestsAgainOnTheirOwnBuilds) {
  must("fleet record voyage.toml -o a.trace; FLEET_BLIP_TICK=17 fleet record voyage.toml -o b.trace");
  const Answer answer = ask("fleet bisect a.trace b.trace --exec-b 'env FLEET_BLIP_TICK=17 fleet'");
  EXPECT_EQ(place(answer), "17 Wear 0 Hull.glow");
  EXPECT_EQ(answer.json.at("divergence").at("rejoined_tick"), 18);
  EXPECT_EQ(place(ask("fleet bisect b.trace --exec-a 'env FLEET_BLIP_TICK=17 fleet'")),
            "17 Wear 0 Hull.glow");

  const Answer without = ask("fleet bisect a.trace b.trace");
  EXPECT_EQ(place(without), "17 - - -.-");
  EXPECT_EQ(without.json.at("reproduced"), false);
  EXPECT_THAT(without, ExitsSaying(1, "give --exec-b the build that recorded b.trace"));
}

TEST_F(Bisect, AProgramOrANameGivenForAScenarioGetsAHint) {
  EXPECT_THAT(sh("fleet bisect bin/fleet bin/fleet-other"), ExitsSaying(2, "is a program, not a scenario"));
  EXPECT_THAT(sh("fleet verify walk"), ExitsSaying(2, "did you mean `scenarios/walk.toml`?"));
  EXPECT_THAT(sh("sametick verify voyage.toml"), ExitsSaying(2, "Run the program that registers it"));
}

TEST_F(Bisect, NamesOneUlpThatAScriptChangedInTheEcs) {
  const std::string head = "simulation = \"drift\"\nseed = 7\nticks = 4000\n[params]\nentities = 20\n";
  const std::string set = "[[set]]\ntick = 3000\nentity = 13\nVelocity = { y = ";
  replace_file(path("a.toml"), head + set + "1.5 }\n");
  replace_file(path("b.toml"), head + set + "1.5000001 }\n");
  must("sametick record a.toml -o a.trace; sametick record b.toml -o b.trace");
  for (const std::string operands : {"a.toml b.toml", "a.trace b.trace", "a.trace b.toml"}) {
    const Answer answer = ask("sametick bisect " + operands);
    EXPECT_EQ(place(answer), "3000 script 13 Velocity.y") << operands;
    EXPECT_EQ(answer.json.at("divergence").at("b"), "1.5000001");
    EXPECT_EQ(answer.json.at("causes"), Json({"inputs"}));
    EXPECT_THAT(answer.out, Not(HasSubstr("went another way")));
  }
}

TEST_F(Bisect, BlamesNoVariableForOtherInputs) {
  const std::string head = "simulation = 'fleet'\nticks = 9\n[[input]]\ntick = 5\nname = 'key'\n";
  replace_file(path("a.toml"), head + "value = 3\n");
  replace_file(path("b.toml"), head + "value = 7\n");
  const Answer answer = ask("fleet bisect a.toml b.toml");
  EXPECT_EQ(answer.json.at("causes"), Json({"inputs"}));
  EXPECT_FALSE(answer.json.contains("origins") || answer.json.contains("unread")) << answer.out;
}

TEST_F(Bisect, ComparesRandomDraws) {
  EXPECT_THAT(sh("fleet bisect voyage.toml --exec-b 'env FLEET_EXTRA_DRAW_TICK=9 fleet'"),
              ExitsSaying(1, "Steer drew 64 times from the random stream wind vs 65 times"));
}

TEST_F(Bisect, StartsFromACheckpointOnlyIfThatGivesTheSameDigests) {
  const std::string line =
      " fleet bisect voyage.toml --ticks 4000 --set ships=4 --show-output --exec-b 'env "
      "FLEET_GLITCH_TICK=3100 fleet'";
  const Answer sound = ask("FLEET_SAY_LOADS=1" + line);
  EXPECT_EQ(place(sound), "3100 Steer 2 Motion.speed");
  EXPECT_THAT(sound.all(), AllOf(HasSubstr("fleet loads"), Not(HasSubstr("went another way"))));

  const Answer faulty = ask("FLEET_LOAD_LOSES_DICE=1" + line);
  EXPECT_EQ(faulty.json.at("divergence"), sound.json.at("divergence"));
  EXPECT_THAT(faulty.out, HasSubstr("from its checkpoint of tick 3000, so it was run from its start"));
  EXPECT_EQ(ask("FLEET_SAVE_CRASHES=1" + line).json.at("divergence"), sound.json.at("divergence"));
}

TEST_F(Bisect, SaysWhenTheDivergenceDoesNotComeBackAndKeepsWhatItSaw) {
  const Answer answer =
      ask("fleet bisect voyage.toml --exec-b 'env FLEET_GLITCH_TICK=30 FLEET_ONCE=once fleet'");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.json.at("reproduced"), false);
  EXPECT_THAT(place(answer), testing::StartsWith("30 Steer"));
  EXPECT_THAT(sh("fleet diff sametick-artifacts/*.trace"), ExitsSaying(1, "at tick 30, in system Steer"));
  EXPECT_THAT(sh("fleet inspect sametick-artifacts/voyage.bisect.trace"), ExitsSaying(0, ""));
}

// Each run of this build goes wrong on another tick, so a second look never gives the first run's digests.
TEST_F(Bisect, GetsValuesFromRunsThatNeverRepeat) {
  replace_file(path("restless"), "echo >>runs; FLEET_GLITCH_TICK=$((20 + $(wc -l <runs))) exec fleet \"$@\"");
  const Answer answer = ask("fleet bisect voyage.toml --exec-b 'sh restless'");
  EXPECT_THAT(place(answer), testing::MatchesRegex("2[0-9] Steer 2 Motion.speed"));
  EXPECT_EQ(answer.json.at("reproduced"), false);
}

TEST_F(Bisect, KeepsTheStateOfAReplayThatWentWrongOnce) {
  must("fleet record voyage.toml -o a.trace");
  const Answer answer = ask("fleet bisect a.trace --exec-b 'env FLEET_GLITCH_TICK=30 FLEET_ONCE=once fleet'");
  EXPECT_EQ(answer.json.at("reproduced"), false);
  EXPECT_EQ(place(answer), "30 Steer 2 Motion.speed");
}

TEST_F(Bisect, FindsTheDivergenceThatLedToACrash) {
  const Answer answer =
      ask("fleet bisect voyage.toml --exec-b 'env FLEET_GLITCH_TICK=30 FLEET_CRASH_TICK=50 fleet'");
  EXPECT_EQ(place(answer), "30 Steer 2 Motion.speed");
  EXPECT_THAT(answer, ExitsSaying(1, "crashed at tick 50"));
  EXPECT_THAT(sh("fleet bisect voyage.toml --exec-b 'env FLEET_CRASH_TICK=50 fleet'"),
              ExitsSaying(3, "FLEET_CRASH_TICK=50 fleet: the run crashed at tick 50"));
}

TEST_F(Bisect, HoldsAWrappedDumpAgainstThisBuild) {
  play("glitch.trace", "FLEET_GLITCH_TICK=2950");
  const Answer answer = ask("fleet bisect glitch.trace");
  EXPECT_EQ(place(answer), "2950 Steer 2 Motion.speed");
  EXPECT_GT(answer.json.at("compared").at(0), 0);
  EXPECT_EQ(answer.json.at("causes"), Json::array());
  EXPECT_EQ(place(ask("sametick bisect glitch.trace --exec-b fleet")), place(answer));

  play("blip.trace", "FLEET_BLIP_TICK=2950");
  const Answer unsure = ask("fleet bisect blip.trace");
  EXPECT_EQ(place(unsure), "2950 - 0 Hull.glow");
  EXPECT_THAT(unsure.out, HasSubstr("what differs is written by Move and Wear"));

  play("good.trace");
  EXPECT_THAT(sh("fleet bisect good.trace"), ExitsSaying(0, "to 3000"));
  EXPECT_EQ(place(ask("fleet bisect good.trace glitch.trace")), place(answer));
}

TEST_F(Bisect, TakesValuesFromAGoldensNextState) {
  must("fleet accept voyage.toml --checks repeat --golden-budget 4");
  const Answer answer = ask("FLEET_EXTRA_DRAW_TICK=9 fleet bisect golden/voyage.trace");
  EXPECT_THAT(place(answer), testing::StartsWith("9 Steer 0 "));
  EXPECT_GT(answer.json.at("divergence").at("values_tick"), 9);
}

TEST_F(Bisect, ComparesTheFieldsThatTwoBuildsShare) {
  const Answer answer =
      ask("fleet bisect voyage.toml --exec-b 'env FLEET_NO_GLOW=1 FLEET_GLITCH_TICK=30 fleet'");
  EXPECT_EQ(place(answer), "30 Steer 2 Motion.speed");
  EXPECT_THAT(answer.out, HasSubstr("the schemas differ"));
}

TEST_F(Bisect, RefusesWhatItCannotRun) {
  must("fleet record voyage.toml -o a.trace; printf 'tick,hash\\n1,ab\\n' >a.csv");
  EXPECT_THAT(sh("fleet bisect a.csv a.trace"), ExitsSaying(2, "`diff` compares logs"));
  EXPECT_THAT(sh("fleet bisect a.trace --seed 3"), ExitsSaying(2, "a trace is run as it was recorded"));
  EXPECT_THAT(sh("fleet bisect <(cat a.trace)"), ExitsSaying(2, "this must be a file"));
  EXPECT_THAT(sh("fleet bisect missing.toml"), ExitsSaying(2, "missing.toml"));
  EXPECT_THAT(sh("fleet bisect voyage.toml --exec-b ./nothing"), ExitsSaying(3, "cannot start"));
}

}  // namespace
}  // namespace sametick::harness::test
