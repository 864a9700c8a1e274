#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Selecting = Project;

std::vector<std::string> pairs_of(const Answer& answer) {
  std::vector<std::string> pairs;
  for (const Json& each : answer.json.at("scenarios"))
    pairs.push_back(each.at("name").get<std::string>() + "@" + each.at("seed").get<std::string>());
  return pairs;
}

constexpr const char* kQuickly = " --checks repeat --runs 1";

TEST_F(Selecting, NothingIsBadInputWithTheReason) {
  make_folders(path("empty"));
  EXPECT_THAT(sh("puppet verify empty"), ExitsSaying(2, "empty: nothing is selected"));
  EXPECT_THAT(sh("puppet verify absent"), ExitsSaying(2, "absent: there is no such file"));
  EXPECT_THAT(sh("puppet verify --filter wlak"), ExitsSaying(2, "`walk`"));
  EXPECT_EQ(ask("puppet verify empty").json.at("status"), "error");
}

TEST_F(Selecting, AManualScenarioRunsOnlyWhenItsFileIsNamed) {
  add_scenario("deep/slow", "manual = true\n");
  EXPECT_THAT(pairs_of(ask(std::string("puppet verify") + kQuickly)), testing::ElementsAre("walk@7"));
  EXPECT_THAT(sh("puppet verify scenarios/deep"), ExitsSaying(2, "1 manual scenario"));
  EXPECT_THAT(pairs_of(ask(std::string("puppet verify scenarios scenarios/deep/slow.toml") + kQuickly)),
              testing::ElementsAre("deep/slow@7", "walk@7"));
}

TEST_F(Selecting, AMalformedScenarioIsBadInputWhileTheOthersRun) {
  add_scenario("bad", "tciks = 3\n");
  replace_file(path("scenarios/unknown.toml"), "simulation = \"pupet\"\nseed = 1\nticks = 1\n");
  const Answer answer = ask(std::string("puppet verify") + kQuickly);
  EXPECT_EQ(answer.exit_code, 2);
  EXPECT_THAT(answer.scenario(0).at("error").get<std::string>(),
              AllOf(HasSubstr("scenarios/bad.toml:4"), HasSubstr("`ticks`")));
  EXPECT_THAT(answer.scenario(1).at("error").get<std::string>(),
              AllOf(HasSubstr("unknown.toml:1"), HasSubstr("`puppet`")));
  EXPECT_EQ(answer.scenario(2).at("status"), "pass");
}

TEST_F(Selecting, TwoScenariosCannotShareAName) {
  replace_file(path("other/walk.toml"), contents("scenarios/walk.toml"));
  EXPECT_THAT(sh("puppet verify scenarios other"), ExitsSaying(2, "the same name"));
}

TEST_F(Selecting, SeedsAreInclusiveUpToTheLargest) {
  EXPECT_THAT(
      pairs_of(ask(std::string("puppet verify --seeds 18446744073709551614..0xFFFFFFFFFFFFFFFF") + kQuickly)),
      testing::ElementsAre("walk@18446744073709551614", "walk@18446744073709551615"));
}

TEST_F(Selecting, ShardsCoverEachPairOnceAndMergeAsOneRun) {
  add_deed("odd", "odd seeds");
  const std::string sweep = std::string("puppet verify --seeds 1..4") + kQuickly;
  for (const char* part : {"1", "2", "3"}) sh(sweep + " --json --shard " + part + "/3 >" + part + ".json");
  const Answer merged = ask("puppet merge 3.json 1.json 2.json");
  EXPECT_EQ(merged.exit_code, 1);
  EXPECT_THAT(pairs_of(merged), testing::ElementsAre("odd@1", "odd@2", "odd@3", "odd@4", "walk@1", "walk@2",
                                                     "walk@3", "walk@4"));
  EXPECT_EQ(merged.scenario(1).at("status"), "pass");
  EXPECT_EQ(merged.scenario(2).at("status"), "fail");

  sh(sweep + " --json --shard 3/3 --set bodies=5 >selection.json");
  EXPECT_THAT(sh("puppet merge 1.json 2.json selection.json"), ExitsSaying(2, "selection.json"));
  sh("cat bin/puppet - <<<patched >other; chmod +x other;" + sweep +
     " --json --shard 3/3 --exec ./other >build.json");
  EXPECT_THAT(sh("puppet merge 1.json 2.json build.json"), ExitsSaying(2, "another build"));
}

TEST_F(Selecting, ANewScenarioMovesNoOtherBetweenShards) {
  const std::string shard = std::string("puppet verify --seeds 1..4 --shard 2/2") + kQuickly;
  const std::vector<std::string> before = pairs_of(ask(shard));
  add_scenario("ahead");
  EXPECT_EQ(before.size(), 2U);
  EXPECT_THAT(pairs_of(ask(shard)), testing::IsSupersetOf(before));
}

TEST_F(Selecting, AWaivedCheckIsShownAndCannotBeRequired) {
  add_scenario("walk", "golden = false\n[skip]\nrestore = \"saves come later\"\n");
  EXPECT_THAT(sh("puppet verify"), ExitsSaying(0, "saves come later"));
  EXPECT_THAT(sh("puppet verify --checks restore"), ExitsSaying(2, "saves come later"));
  EXPECT_THAT(sh("puppet verify --checks repeat,threads"), ExitsSaying(2, "no set_workers hook"));
}

TEST_F(Selecting, ListNamesScenariosAndSimulations) {
  EXPECT_THAT(sh("puppet list").out,
              AllOf(HasSubstr("20 ticks of puppet, seed 7"), HasSubstr("misbehaves on request")));
  const Answer answer = ask("puppet list");
  EXPECT_EQ(answer.scenario().at("name"), "walk");
  EXPECT_EQ(answer.json.at("simulations").at(0).at("name"), "puppet");
}

}  // namespace
}  // namespace sametick::harness::test
