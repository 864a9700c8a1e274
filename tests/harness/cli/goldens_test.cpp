#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Goldens = Project;

TEST_F(Goldens, AMissingOneFailsUntilItIsAccepted) {
  EXPECT_THAT(sh("puppet verify --checks golden"), ExitsSaying(1, "puppet accept scenarios/walk.toml"));
  EXPECT_EQ(ask("puppet review").scenario().at("verdict"), "missing");
  EXPECT_THAT(sh("puppet accept"),
              AllOf(ExitsSaying(0, "new; wrote golden/walk.trace"), ExitsSaying(0, "goldens: 1 written")));
  const Answer answer = ask("puppet verify");
  EXPECT_EQ(answer.exit_code, 0) << answer.all();
  EXPECT_EQ(answer.check("golden").at("status"), "pass");
  EXPECT_EQ(ask("puppet review").scenario().at("verdict"), "unchanged");
}

TEST_F(Goldens, OneFlippedBitIsNamedOnTheFirstTickTheLastAndBetween) {
  accept();
  for (const int tick : {1, 11, 20}) {
    const Answer answer = ask("PUPPET_FLIP_TICK=" + std::to_string(tick) + " puppet verify --checks golden");
    EXPECT_EQ(answer.exit_code, 1);
    EXPECT_EQ(answer.scenario().at("causes"), Json({"golden"}));
    const Json divergence = answer.check("golden").at("divergence");
    EXPECT_EQ(divergence.at("tick"), tick);
    EXPECT_EQ(divergence.at("system"), "Wear");
    EXPECT_EQ(divergence.at("entity"), "1");
    EXPECT_EQ(divergence.at("field"), "hp");
    EXPECT_EQ(divergence.at("a"), std::to_string(1000 - tick));
    EXPECT_EQ(divergence.at("b"), std::to_string((1000 - tick) ^ 1));
    EXPECT_FALSE(divergence.contains("values_tick"));
  }
}

TEST_F(Goldens, OverBudgetKeepKeyframesAndStillNameTheExactTick) {
  add_scenario("walk", "[params]\nbodies = 400\n", 60);
  accept("--golden-budget 12");
  EXPECT_LE(size_of_file(path("golden/walk.trace")), 12U << 10);
  EXPECT_GT(ask("puppet inspect golden/walk.trace").json.at("states"), 2);
  const Json divergence =
      ask("PUPPET_FLIP_TICK=59 puppet verify --checks golden").check("golden").at("divergence");
  EXPECT_EQ(divergence.at("tick"), 59);
  EXPECT_EQ(divergence.at("system"), "Wear");
  EXPECT_EQ(divergence.at("values_tick"), 60);
  EXPECT_EQ(divergence.at("entity"), "1");
}

TEST_F(Goldens, WarnWhenNoStateFits) {
  add_scenario("walk", "[params]\nbodies = 4000\n");
  EXPECT_THAT(sh("puppet accept --checks repeat --golden-budget 2"), ExitsSaying(0, "no state fits"));
  EXPECT_EQ(
      ask("PUPPET_FLIP_TICK=9 puppet verify --checks golden").check("golden").at("divergence").at("tick"), 9);
}

TEST_F(Goldens, DamageIsBadInputWithItsPlaceAndCause) {
  accept();
  const std::string whole = contents("golden/walk.trace");
  replace_file(path("golden/walk.trace"), whole.substr(0, whole.size() - 3));
  EXPECT_THAT(sh("puppet verify --checks golden"),
              AllOf(ExitsSaying(2, "golden/walk.trace"), ExitsSaying(2, "truncated")));
  std::string flipped = whole;
  flipped[whole.size() * 3 / 4] ^= 4;
  replace_file(path("golden/walk.trace"), flipped);
  EXPECT_THAT(sh("puppet verify --checks golden"), ExitsSaying(2, "corrupt"));
  accept();
  EXPECT_EQ(contents("golden/walk.trace"), whole);
}

TEST_F(Goldens, ReviewTellsTheKindsOfChangeApart) {
  accept();
  const Answer behaviour = ask("PUPPET_FLIP_TICK=4 puppet review");
  EXPECT_EQ(behaviour.exit_code, 1);
  EXPECT_EQ(behaviour.scenario().at("verdict"), "behaviour");
  EXPECT_THAT(behaviour.out, HasSubstr("first at tick 4, in Wear: Body.hp 996 -> 997 on 1 entity"));

  const Answer schema = ask("PUPPET_ADD_FIELD=1 puppet review");
  EXPECT_EQ(schema.exit_code, 1);
  EXPECT_EQ(schema.scenario().at("verdict"), "schema");
  EXPECT_THAT(schema.out, HasSubstr("Body.age was added; shared fields agree"));
  EXPECT_EQ(ask("PUPPET_ADD_FIELD=1 PUPPET_FLIP_TICK=4 puppet review").scenario().at("verdict"), "behaviour");

  add_scenario("walk", "[[input]]\ntick = 3\nname = \"push\"\nvalue = 2\n");
  EXPECT_EQ(ask("puppet review").scenario().at("verdict"), "scenario");
  for (const int ticks : {19, 21}) {
    add_scenario("walk", "", ticks);
    EXPECT_EQ(ask("puppet review").scenario().at("verdict"), "scenario");
  }
  add_scenario("walk", "[params]\ndeed = \"process id\"\n");
  EXPECT_EQ(ask("puppet review").scenario().at("verdict"), "nondeterministic");
}

TEST_F(Goldens, AnEditToTheScenarioHidesNoEarlierChangeOfBehaviour) {
  accept();
  add_scenario("walk", "", 25);
  EXPECT_THAT(sh("puppet review"), ExitsSaying(1, "the state agrees on the 21 ticks compared"));
  EXPECT_THAT(sh("PUPPET_FLIP_TICK=4 puppet review"),
              ExitsSaying(1, "the behaviour changed too, first at tick 4, in Wear"));
  add_scenario("walk", "[[input]]\ntick = 9\nname = \"push\"\nvalue = 2\n");
  EXPECT_THAT(sh("puppet review"), ExitsSaying(1, "the state differs from tick 9"));
}

TEST_F(Goldens, ReviewOffersDetailsSkipAndAcceptOnATerminal) {
  accept();
  const std::string before = contents("golden/walk.trace");
  const auto answering = [&](const std::string& keys) {
    return sh("printf '" + keys + "' | PUPPET_FLIP_TICK=4 script -qec 'puppet review' /dev/null");
  };
  EXPECT_THAT(answering("d\\ns\\n"), ExitsSaying(1, "rerun:"));
  EXPECT_THAT(answering("abort\\n\\nq\\n"),
              AllOf(ExitsSaying(1, "accepted 0 of 1"), Not(ExitsSaying(1, "rerun:"))));
  EXPECT_EQ(contents("golden/walk.trace"), before);
  EXPECT_THAT(answering(" A\\n"), ExitsSaying(0, "wrote golden/walk.trace"));
  EXPECT_EQ(sh("PUPPET_FLIP_TICK=4 puppet verify --checks golden").exit_code, 0);
}

TEST_F(Goldens, ReviewAcceptsAScenarioWhoseNameIsNotUtf8) {
  add_scenario("caf\xe9");
  EXPECT_THAT(sh("printf 'a\\nq\\n' | script -qec 'puppet review' /dev/null"),
              ExitsSaying(1, "accepted 1 of 2"));
  EXPECT_TRUE(path_exists(path("golden/caf\xe9.trace")));
}

TEST_F(Goldens, AnUnchangedOneIsNotTouchedAndCommentsDoNotChangeIt) {
  accept();
  add_scenario("walk", "\r\n# A remark.\r\n");
  const std::string inode = sh("stat -c %i golden/walk.trace").out;
  const std::string before = contents("golden/walk.trace");
  accept();
  EXPECT_EQ(sh("stat -c %i golden/walk.trace").out, inode);
  remove_file(path("golden/walk.trace"));
  accept();
  EXPECT_EQ(contents("golden/walk.trace"), before);
}

TEST_F(Goldens, AcceptRefusesWhatFailsAnotherCheckAndKeepsTheOldOne) {
  accept();
  const std::string before = contents("golden/walk.trace");
  add_scenario("walk", "[[expect]]\ntick = 20\ncount = { Body = { min = 9 } }\n[params]\nbodies = 4\n");
  EXPECT_THAT(sh("puppet accept"),
              AllOf(ExitsSaying(1, "not accepted, because it fails expect"),
                    ExitsSaying(1, "goldens: 1 not accepted"), Not(ExitsSaying(1, "keep it with"))));
  add_scenario("walk", "[params]\ndeed = \"process id\"\n[skip]\nrepeat = \"it is flaky\"\n");
  EXPECT_THAT(sh("puppet accept --checks golden"), ExitsSaying(1, "not accepted"));
  add_scenario("walk", "[params]\ndeed = \"crash\"\n");
  EXPECT_EQ(sh("puppet accept").exit_code, 3);
  EXPECT_EQ(contents("golden/walk.trace"), before);
}

TEST_F(Goldens, AcceptRefusesUnderCiUnlessForced) {
  EXPECT_THAT(sh("CI=true puppet accept"), ExitsSaying(2, "--force"));
  EXPECT_FALSE(path_exists(path("golden")));
  EXPECT_THAT(sh("CI=true puppet accept --force --checks repeat"), ExitsSaying(0, "wrote"));
}

TEST_F(Goldens, OrphansAreListedAndRemovedOnlyWhenAsked) {
  add_scenario("more/gone");
  add_scenario("more/kept");
  accept();
  remove_file(path("scenarios/more/gone.toml"));
  add_scenario("more/kept", "manual = true\n");
  EXPECT_EQ(ask("puppet review").json.at("orphans"), Json({"golden/more/gone.trace"}));
  accept();
  accept("--prune scenarios/walk.toml");
  replace_file(path("elsewhere/other.toml"), contents("scenarios/walk.toml"));
  EXPECT_TRUE(path_exists(path("golden/more/gone.trace")));
  accept("--prune");
  EXPECT_FALSE(path_exists(path("golden/more/gone.trace")));
  EXPECT_THAT(sh("puppet accept --prune elsewhere"), ExitsSaying(2, "give --golden-dir"));
  accept("--prune elsewhere --golden-dir golden");
  EXPECT_TRUE(path_exists(path("golden/more/kept.trace")));
  EXPECT_TRUE(path_exists(path("golden/walk.trace")));
}

TEST_F(Goldens, AnotherSeedSkipsThemAndSaysSo) {
  accept();
  const Answer other = ask("puppet verify --seed 8");
  EXPECT_EQ(other.exit_code, 0);
  EXPECT_EQ(other.check("golden").at("status"), "skipped");
  EXPECT_THAT(other.check("golden").at("reason").get<std::string>(), HasSubstr("the seed"));
  EXPECT_EQ(ask("puppet verify --seed 7 --set bodies=3 --checks golden").check("golden").at("status"),
            "pass");
  EXPECT_THAT(sh("puppet verify --ticks 5 --checks golden"), ExitsSaying(2, "had to be skipped"));
}

TEST_F(Goldens, GitBisectCallsAnAddedFieldGoodAndAChangeBesideItBad) {
  accept();
  for (const std::string command :
       {"verify --checks golden",
        "verify --checks build --against 'env -u PUPPET_ADD_FIELD -u PUPPET_FLIP_TICK puppet'",
        "replay golden/walk.trace", "bisect golden/walk.trace",
        "bisect scenarios/walk.toml --exec-a 'env -u PUPPET_ADD_FIELD -u PUPPET_FLIP_TICK puppet'"}) {
    const std::string line = "PUPPET_ADD_FIELD=1 puppet " + command + " --git-bisect";
    EXPECT_THAT(sh(line), ExitsSaying(0, "")) << command;
    EXPECT_THAT(sh("PUPPET_FLIP_TICK=4 " + line), ExitsSaying(1, "tick 4")) << command;
  }
}

TEST_F(Goldens, GitBisectCallsALongerRunGoodAndSkipsAShorterOne) {
  accept();
  add_scenario("walk", "", 25);
  EXPECT_THAT(sh("puppet verify --checks golden --git-bisect"), ExitsSaying(0, "counts that as good"));
  add_scenario("walk", "", 15);
  EXPECT_EQ(sh("puppet verify --checks golden --git-bisect").exit_code, 125);
  EXPECT_EQ(sh("PUPPET_FLIP_TICK=4 puppet verify --checks golden --git-bisect").exit_code, 1);
}

TEST_F(Goldens, GitBisectSkipsWhatItCannotCompareWhole) {
  add_scenario("walk", "[params]\nbodies = 4000\n");
  sh("PUPPET_ADD_FIELD=1 puppet accept --checks repeat --runs 1 --golden-budget 2");
  EXPECT_THAT(sh("puppet verify --checks golden --git-bisect"), ExitsSaying(125, "the commit is skipped"));
}

TEST_F(Goldens, GitDiffShowsThemAsText) {
  accept();
  const Output diff = sh("git init -q . && cp " + shell_word(absolute_path(".gitattributes")) + R"( . &&
      git config diff.sametick.textconv 'puppet inspect --verbose' && git add golden &&
      PUPPET_FLIP_TICK=20 puppet accept --checks repeat >/dev/null && git diff golden)");
  EXPECT_THAT(diff.out, AllOf(HasSubstr("\n+tick 20 "), Not(HasSubstr("\n+tick 19 ")), HasSubstr("hp=981")));
}

}  // namespace
}  // namespace sametick::harness::test
