#include "fleet_project.hpp"

namespace sametick::harness::test {
namespace {

using Replay = FleetProject;

TEST_F(Replay, RunsATracesOwnInputsWithoutItsScenario) {
  add_fleet("dice", 80, "[params]\nships = 9\n[[input]]\nrandom = true\n");
  must("fleet record dice.toml --seed 3 --detail state -o a.trace; rm dice.toml");
  const Answer same = ask("fleet replay a.trace");
  EXPECT_EQ(same.exit_code, 0);
  EXPECT_EQ(same.json.at("compared"), Json({0, 80}));
  const Answer other = ask("sametick replay a.trace --exec 'env FLEET_GLITCH_TICK=30 fleet'");
  EXPECT_EQ(other.exit_code, 1);
  EXPECT_EQ(place(other), "30 Steer 2 Motion.speed");
}

TEST_F(Replay, KeepsUpWithInputsThatChangeOnEveryTick) {
  replace_file(path("busy.toml"),
               "simulation = \"shooter\"\nseed = 7\nticks = 2000\n[[input]]\nrandom = true\nevery = 1\n");
  must("sametick record busy.toml -o busy.trace");
  const Output output = sh("sametick replay busy.trace");
  EXPECT_THAT(output, ExitsSaying(0, "agree on ticks 0 to 2000"));
  EXPECT_THAT(output.out, Not(HasSubstr("inputs differ")));
}

TEST_F(Replay, StartsAWrappedDumpFromItsFirstSaveOrALaterOne) {
  play("dump.trace");
  const Answer whole = ask("fleet replay dump.trace");
  EXPECT_EQ(whole.exit_code, 0);
  EXPECT_GT(whole.json.at("compared").at(0), 1000);
  EXPECT_EQ(whole.json.at("compared").at(1), 3000);
  EXPECT_EQ(whole.json.at("causes"), Json::array());

  const Answer part = ask("fleet replay dump.trace --from 2999");
  EXPECT_EQ(part.exit_code, 0);
  EXPECT_GT(part.json.at("compared").at(0), whole.json.at("compared").at(0));
  EXPECT_THAT(sh("fleet replay dump.trace --from 5"), ExitsSaying(2, "can be replayed from tick"));
}

TEST_F(Replay, SuspectsAGameThatRecordsNoInput) {
  play("mute.trace", "FLEET_NO_INPUTS=1");
  EXPECT_THAT(sh("fleet replay mute.trace"), ExitsSaying(1, "no input is recorded from tick"));
  play("whole.trace");
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=2999 fleet replay whole.trace"), ExitsSaying(1, "the inputs agree"));
}

TEST_F(Replay, StartsFromSetUpUnlessToldToLoadTickZero) {
  must("FLEET_SAVED_GAME=1 fleet play dump.trace 50 262144");
  EXPECT_THAT(sh("fleet replay dump.trace"), ExitsSaying(1, "add --from 0"));
  EXPECT_THAT(sh("fleet replay dump.trace --from 0"), ExitsSaying(0, "agree on ticks 0 to 50"));
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=1 fleet bisect dump.trace --from 0"),
              ExitsSaying(1, "--from 0 --break 1:Steer"));
}

TEST_F(Replay, SaysWhichPlayersThisMachineAgreesWith) {
  play("0.trace", "FLEET_BLIP_TICK=2990");
  play("1.trace");
  play("2.trace", "FLEET_GLITCH_TICK=2950");
  play("3.trace");
  const Answer answer = ask("fleet replay 0.trace 1.trace 2.trace 3.trace");
  EXPECT_EQ(answer.json.at("agrees_with"), Json({"1.trace", "3.trace"}));
  EXPECT_THAT(place(answer), testing::StartsWith("2950 "));
  EXPECT_THAT(answer, ExitsSaying(1, "0.trace differs from this build too, at tick 2990"));
  EXPECT_THAT(sh("fleet replay 1.trace 3.trace"),
              ExitsSaying(0, "this machine agrees with 1.trace and 3.trace"));
  EXPECT_THAT(sh("fleet replay 0.trace 2.trace"), ExitsSaying(1, "agrees with none"));
  EXPECT_THAT(sh("echo >bad.trace; fleet replay 1.trace bad.trace"), ExitsSaying(2, "agrees with 1.trace"));
}

TEST_F(Replay, DoesNotPassDumpsThatEachReplayButDifferFromEachOther) {
  play("0.trace");
  play("1.trace", "FLEET_LOST_KEY_TICK=2950");
  const Answer answer = ask("fleet replay 0.trace 1.trace");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.json.at("causes"), Json({"inputs"}));
  EXPECT_EQ(answer.json.at("agrees_with"), Json({"0.trace", "1.trace"}));
}

TEST_F(Replay, ComparesADumpWithEveryTraceOfItsSeedWhateverTheirNames) {
  play("client.trace");
  play("same.trace", "FLEET_NAME=server");
  play("other.trace", "FLEET_NAME=server FLEET_LOST_KEY_TICK=2950");
  EXPECT_THAT(sh("fleet replay client.trace same.trace"), ExitsSaying(0, "to 3000"));
  EXPECT_THAT(sh("fleet replay client.trace other.trace"), ExitsSaying(1, "at tick 2950"));
  must("fleet play short.trace 50 262144; fleet record voyage.toml -o run.trace");
  EXPECT_EQ(sh("fleet diff short.trace run.trace").exit_code, 1);
  EXPECT_EQ(sh("fleet replay short.trace run.trace").exit_code, 1);
}

TEST_F(Replay, ComparesTheTracesOfEachMatchWithEachOther) {
  add_fleet("other", 100);
  must(
      "fleet record voyage.toml -o a.trace; fleet record voyage.toml --set ships=9 -o param.trace\n"
      "fleet record voyage.toml --seed 8 -o seed.trace; fleet record other.toml -o other.trace");
  EXPECT_THAT(sh("fleet replay a.trace param.trace"), ExitsSaying(1, "error[setup]"));
  EXPECT_THAT(sh("fleet replay seed.trace a.trace other.trace"), ExitsSaying(0, "ok: each trace replays\n"));
  EXPECT_THAT(sh("fleet replay a.trace a.trace"), ExitsSaying(0, "agree on ticks 0 to 100"));
  play("0.trace");
  play("1.trace", "FLEET_LOST_KEY_TICK=2950");
  EXPECT_THAT(sh("fleet replay seed.trace 0.trace 1.trace"), ExitsSaying(1, "at tick 2950"));
  EXPECT_THAT(sh("fleet replay 0.trace 1.trace a.trace param.trace"), ExitsSaying(1, "at tick 0"));
  EXPECT_THAT(sh("echo >bad.trace; fleet replay 0.trace 1.trace bad.trace --git-bisect"),
              ExitsSaying(1, "at tick 2950"));
}

TEST_F(Replay, NeverPassesWithoutAStep) {
  must("fleet play zero.trace 0 262144; FLEET_SAVED_GAME=1 fleet play saved.trace 0 262144");
  play("dump.trace");
  const std::string save = ask("fleet replay dump.trace --from 2999").json.at("compared").at(0).dump();
  must("fleet play ends.trace " + save + " 262144; cp ends.trace ./-e.trace");
  for (const std::string command : {" fleet replay ", " fleet bisect "}) {
    EXPECT_THAT(sh(command + "zero.trace"), ExitsSaying(2, "nothing to compare"));
    EXPECT_THAT(sh(command + "saved.trace"), ExitsSaying(1, "at tick 0"));
    EXPECT_THAT(sh(command + "ends.trace"), ExitsSaying(0, "agree"));
    const std::string from_the_end = (command + "ends.trace --from ").append(save);
    for (const char* machine : {"", "FLEET_LOAD_LOSES_SPEED=1"})
      EXPECT_THAT(sh(machine + from_the_end), ExitsSaying(2, "give --from an earlier tick"));
  }
  EXPECT_THAT(sh("fleet replay zero.trace --break 0"), ExitsSaying(2, "nothing to compare"));
  EXPECT_THAT(sh("fleet bisect zero.trace voyage.toml"), ExitsSaying(2, "nothing to compare"));
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=" + save + " fleet replay -- -e.trace"),
              ExitsSaying(1, "bisect ./-e.trace"));
}

TEST_F(Replay, JudgesALoadAlikeWithABreakpoint) {
  play("dump.trace");
  const std::string line = " fleet replay dump.trace --break 2999";
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_SPEED=1" + line), ExitsSaying(0, "to 3000"));
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_HP=1" + line), ExitsSaying(1, "in the load hook"));
  const Output later = sh("FLEET_LOAD_LOSES_SPEED=1 FLEET_GLITCH_TICK=2999" + line);
  EXPECT_THAT(later, AllOf(ExitsSaying(1, "at tick 2999"), ExitsSaying(1, "entity 2")));
}

TEST_F(Replay, BlamesALoadOnlyIfTheNextTickDiffersToo) {
  play("dump.trace");
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_SPEED=1 fleet replay dump.trace"), ExitsSaying(0, "to 3000"));
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_HP=1 fleet replay dump.trace"), ExitsSaying(1, "in the load hook"));
  EXPECT_THAT(sh("FLEET_LOAD_LOSES_HP=1 fleet bisect dump.trace"), ExitsSaying(1, "in the load hook"));
}

TEST_F(Replay, RepeatsTheVariationOfATraceThatVerifyKept) {
  add_fleet("combo", 20,
            "[[input]]\nname='key'\ntick=2\nvalue=11\n[[input]]\nname='key'\ntick=3\nvalue=22\n"
            "[[input]]\nname='key'\ntick=4\nvalue=33\n");
  ASSERT_EQ(sh("fleet verify combo.toml --checks presentation").exit_code, 1);
  const std::string stem = " sametick-artifacts/combo.seed7.presentation";
  EXPECT_THAT(sh("fleet replay" + stem + ".trace"), ExitsSaying(0, "agree"));
  EXPECT_EQ(place(ask("fleet bisect" + stem + ".baseline.trace" + stem + ".trace")), "4 Wear 0 Hull.hp");
}

TEST_F(Replay, ComparesWhatATraceHasWhenFieldsWereAdded) {
  must("FLEET_NO_GLOW=1 fleet record voyage.toml -o old.trace");
  EXPECT_THAT(sh("fleet replay old.trace"), ExitsSaying(0, "Hull.glow was added"));
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=30 fleet replay old.trace"), ExitsSaying(1, "at tick 30"));
}

TEST_F(Replay, SaysWhatIsMissing) {
  play("unknown.trace", "FLEET_NAME=fleat");
  play("nameless.trace", "FLEET_NAME=");
  play("unsaved.trace", "FLEET_NO_SAVES=1");
  must("fleet record voyage.toml -o a.trace");
  for (const std::string command : {" fleet replay ", " fleet bisect "}) {
    EXPECT_THAT(sh(command + "unknown.trace"),
                ExitsSaying(2, "unknown.trace: unknown simulation `fleat`; did you mean `fleet`?"));
    EXPECT_THAT(sh(command + "nameless.trace"), ExitsSaying(2, "names no simulation"));
    EXPECT_THAT(sh(command + "unsaved.trace"), ExitsSaying(2, "holds no checkpoint to start from"));
    EXPECT_THAT(sh("FLEET_NO_GLOW=1" + command + "a.trace"),
                ExitsSaying(2, "no longer fits this build: Hull.glow was removed"));
  }
  EXPECT_THAT(sh("fleet replay voyage.toml"), ExitsSaying(2, "this is not a trace"));
}

TEST_F(Replay, NeverAgreesWithATruncatedTrace) {
  must("fleet record voyage.toml -o a.trace; head -c -10 a.trace >cut.trace");
  EXPECT_THAT(sh("fleet replay cut.trace"), ExitsSaying(2, "truncated"));
  EXPECT_THAT(sh("FLEET_GLITCH_TICK=30 fleet replay cut.trace"), ExitsSaying(1, "at tick 30"));
}

}  // namespace
}  // namespace sametick::harness::test
