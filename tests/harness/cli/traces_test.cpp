// `record`, `diff` and `inspect`.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

class Traces : public Project {
 protected:
  void record(const std::string& name, const std::string& flags = "", const std::string& change = "") const {
    const Output output = sh(change + " puppet record scenarios/walk.toml -o " + name + " " + flags);
    ASSERT_EQ(output.exit_code, 0) << output.all();
  }
};

TEST_F(Traces, EveryDetailGivesTheDigestThatVerifyGives) {
  const Json digest = ask("puppet verify --checks repeat --runs 1").scenario().at("digest");
  for (const std::string flags : {"", "--detail systems", "--detail state", "--unpinned"}) {
    const Answer answer = ask("puppet record scenarios/walk.toml -o t " + flags);
    EXPECT_EQ(answer.json.at("digest"), digest);
    EXPECT_EQ(answer.json.at("ticks"), 20);
    EXPECT_EQ(ask("puppet inspect t").json.at("digest"), digest);
  }
  EXPECT_NE(ask("puppet record scenarios/walk.toml -o t --seed 8").json.at("digest"), digest);
}

TEST_F(Traces, DiffNamesAsMuchAsTheDetailAllows) {
  const auto divergence_at = [&](const std::string& detail) {
    record("a", "--detail " + detail);
    record("b", "--detail " + detail, "PUPPET_FLIP_TICK=20");
    const Answer answer = ask("puppet diff a b");
    EXPECT_EQ(answer.exit_code, 1);
    EXPECT_EQ(answer.json.at("compared"), Json({0, 20}));
    EXPECT_EQ(answer.json.at("divergence").at("tick"), 20);
    return answer.json.at("divergence");
  };
  EXPECT_FALSE(divergence_at("digests").contains("system"));
  EXPECT_EQ(divergence_at("systems").at("system"), "Wear");
  EXPECT_FALSE(divergence_at("systems").contains("entity"));
  EXPECT_EQ(divergence_at("state").at("entity"), "1");
  EXPECT_EQ(sh("puppet diff a a").exit_code, 0);
}

TEST_F(Traces, DiffSaysWhenTheSetupOrTheInputsDifferFirst) {
  record("plain");
  record("seed", "--seed 8");
  EXPECT_EQ(ask("puppet diff plain seed").json.at("causes"), Json({"setup"}));
  add_scenario("walk", "[[input]]\ntick = 6\nname = \"push\"\nvalue = 2\n");
  record("pushed");
  record("flipped", "", "PUPPET_FLIP_TICK=5");
  EXPECT_EQ(ask("puppet diff plain pushed").json.at("causes"), Json({"inputs"}));
  EXPECT_EQ(ask("puppet diff plain flipped").json.value("causes", Json::array()), Json::array());
}

TEST_F(Traces, DiffComparesOnlyTheTicksThatBothHave) {
  record("short", "--ticks 9");
  record("long", "", "PUPPET_FLIP_TICK=10");
  const Answer answer = ask("puppet diff short long");
  EXPECT_EQ(answer.exit_code, 0);
  EXPECT_EQ(answer.json.at("compared"), Json({0, 9}));
}

TEST_F(Traces, ATruncatedOneCanShowADivergenceButNeverAgreement) {
  record("a");
  record("b", "", "PUPPET_FLIP_TICK=3");
  sh("head -c -4 a >cut");
  EXPECT_THAT(sh("puppet diff a cut"), ExitsSaying(2, "truncated"));
  EXPECT_THAT(sh("puppet diff cut a"), ExitsSaying(2, "truncated"));
  EXPECT_THAT(sh("puppet diff a a cut"), ExitsSaying(2, "truncated"));
  EXPECT_THAT(sh("puppet diff b cut"), ExitsSaying(1, "tick 3"));
  EXPECT_THAT(sh("puppet inspect cut"), ExitsSaying(2, "truncated"));
}

TEST_F(Traces, ThreeOrMoreAreGrouped) {
  record("a");
  record("b", "", "PUPPET_FLIP_TICK=3");
  record("c");
  const Answer answer = ask("puppet diff b a c");
  EXPECT_EQ(answer.exit_code, 1);
  EXPECT_EQ(answer.json.at("groups"), Json::parse(R"([["a", "c"], ["b"]])"));
  EXPECT_EQ(sh("puppet diff a c a").exit_code, 0);
  // The short one agrees with both of the others, which does not make them agree.
  record("short", "--ticks 2");
  EXPECT_EQ(sh("puppet diff short a b").exit_code, 1);
}

TEST_F(Traces, OtherSchemasAreComparedOnWhatTheyShare) {
  record("a", "--detail state");
  record("b", "--detail state", "PUPPET_ADD_FIELD=1");
  EXPECT_THAT(sh("puppet diff a b"), ExitsSaying(0, "Body.age was added"));
  record("b", "", "PUPPET_ADD_FIELD=1");
  EXPECT_THAT(sh("puppet diff a b"), ExitsSaying(2, "nothing to compare: their digests cover other schemas"));
}

TEST_F(Traces, InspectExportsOneTickAndEndsQuietlyInAPipe) {
  record("t", "--detail state --ticks 3000");
  EXPECT_THAT(sh("puppet inspect t --tick 2").out,
              AllOf(HasSubstr("\"hp\":998"), Not(HasSubstr("\"hp\":999"))));
  EXPECT_EQ(sh("puppet inspect t --jsonl | head -n 1").err, "");
}

TEST_F(Traces, ADivergenceGivesTheLastTickThatAgreed) {
  replace_file(path("a.csv"), "tick,hash\n10,1\n20,2\n30,3\n");
  replace_file(path("b.csv"), "tick,hash\n10,1\n20,2\n30,4\n");
  replace_file(path("c.csv"), "tick,hash\n30,4\n");
  EXPECT_EQ(ask("puppet diff a.csv b.csv").json.at("divergence").at("last_agreed_tick"), 20);
  EXPECT_FALSE(ask("puppet diff a.csv c.csv").json.at("divergence").contains("last_agreed_tick"));
  EXPECT_EQ(ask("puppet inspect a.csv").json.at("form"), "hash_log");
}

}  // namespace
}  // namespace sametick::harness::test
