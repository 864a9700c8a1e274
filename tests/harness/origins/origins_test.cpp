#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kFarmSource = "tests/harness/origins/farm/farm.cpp";

class Origins : public ::testing::Test {
 protected:
  Origins() {
    replace_file(path("farm.toml"), "simulation = \"farm\"\nseed = 1\nticks = 24\ngolden = false\n");
  }

  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path() + "/" + name; }
  [[nodiscard]] std::string line(const std::string& flags, const char* build = "sametick-farm") const {
    return shell_line({program(build), "verify", path("farm.toml"), "--checks", "restore", "--artifacts",
                       path("kept")}) +
           " " + flags;
  }
  // In the project's folder, where the game's source lies.
  [[nodiscard]] json scenarios(const std::string& flags, const char* build = "sametick-farm") const {
    return json::parse(shell(line(flags, build) + " --json").out).at("scenarios");
  }
  [[nodiscard]] static json restore_of(const json& scenario) {
    for (const json& check : scenario.at("checks")) {
      if (check.at("name") == "restore") return check;
    }
    return {};
  }
  [[nodiscard]] json finding(const std::string& flags, const char* build = "sametick-farm") const {
    return restore_of(scenarios(flags, build).at(0));
  }

  TempFolder scratch_;
};

bool lacks_watchpoints(const json& finding) {
  return finding.value("unread", json::array()).dump().find("no watchpoints") != std::string::npos;
}

struct HiddenState {
  const char* fault;
  const char* variable;
  const char* a;
  const char* b;
  friend std::ostream& operator<<(std::ostream& out, const HiddenState& state) { return out << state.fault; }
};

class KindOfVariable : public Origins, public ::testing::WithParamInterface<HiddenState> {};

TEST_P(KindOfVariable, IsTheOnlyOneNamedAmongManyThatDiffer) {
  const json found = finding(std::string("--set fault=") + GetParam().fault);
  SCOPED_TRACE(found.dump());
  ASSERT_EQ(found.value("origins", json::array()).size(), 1U);
  const json& origin = found["origins"][0];
  EXPECT_EQ(origin.at("proved"), true);
  EXPECT_EQ(origin.at("variable"), GetParam().variable);
  EXPECT_THAT(origin.value("a", ""), HasSubstr(GetParam().a));
  EXPECT_THAT(origin.value("b", ""), HasSubstr(GetParam().b));
  EXPECT_EQ(origin.value("reordered", false), GetParam().fault == std::string("order"));
}

INSTANTIATE_TEST_SUITE_P(Farm, KindOfVariable,
                         ::testing::Values(HiddenState{"global", "g_weather.rain", "1.5", "0"},
                                           HiddenState{"enum", "g_weather.sky", "kStorm", "kClear"},
                                           HiddenState{"bits", "g_weather.frost", "-3", "0"},
                                           HiddenState{"element", "Farm::plots_[3].weeds", "6", "0"},
                                           HiddenState{"array", "Farm::rows_[2].seeds", "9", "0"},
                                           HiddenState{"pointer", "Farm::favourite_", "0x", "0x"},
                                           HiddenState{"map", "Farm::prices_[\"oats\"]", "8", "2"},
                                           HiddenState{"virtual", "Farm::animal_->milk", "4", "0"},
                                           HiddenState{"string", "Farm::name_", "\"a name", "\"farm\""},
                                           HiddenState{"deque", "Farm::queue_", "3 elements", "0 elements"},
                                           HiddenState{"list", "Farm::chores_", "2 elements", "0 elements"},
                                           HiddenState{"chain", "Farm::orders_", "0x", "null"},
                                           HiddenState{"luck", "t_luck", "2", "0"},
                                           HiddenState{"arena", "Farm::shed_->weeds", "3", "0"},
                                           HiddenState{"rand", "rand() state", "", ""},
                                           HiddenState{"drand48", "drand48() state", "", ""},
                                           HiddenState{"order", "Farm::rota_", "3 elements", "3 elements"}),
                         [](const auto& each) { return each.param.fault; });

TEST_F(Origins, AVariableThatWentWrongBecauseOfAnotherComesAfterThatOne) {
  const Output output =
      run({program("sametick-farm"), "verify", path("farm.toml"), "--checks", "presentation", "--set",
           "fault=seedlings", "--artifacts", path("kept"), "--json"});
  const json found = json::parse(output.out).at("scenarios").at(0).at("checks").at(0);
  if (lacks_watchpoints(found)) GTEST_SKIP() << found["unread"];
  ASSERT_EQ(found.at("origins").size(), 2U) << found;
  EXPECT_EQ(found["origins"][0].at("variable"), "Farm::saplings_");
  EXPECT_THAT(found["origins"][0].dump(), HasSubstr("// writes saplings"));
  EXPECT_EQ(found["origins"][1].at("variable"), "Farm::seedlings_");
  EXPECT_THAT(found.value("help", ""), HasSubstr("saplings_"));
}

TEST_F(Origins, NothingHarmlessIsProvedGuiltyInTwentySeeds) {
  for (const auto& [fault, variable] : {std::pair("global", "g_weather.rain"),
                                        {"order", "Farm::rota_"},
                                        {"map", "Farm::prices_[\"oats\"]"},
                                        {"rand", "rand() state"}}) {
    for (int seed = 1; seed <= 20; ++seed) {
      const json origins =
          finding(std::string("--set fault=") + fault + " --seed " + std::to_string(seed)).at("origins");
      ASSERT_EQ(origins.size(), 1U) << fault << seed << origins;
      EXPECT_EQ(origins[0].at("variable"), variable) << seed;
    }
  }
}

TEST_F(Origins, ALargeArrayDoesNotHideAVariable) {
  EXPECT_EQ(finding("--set fault=element --set ballast=24").at("origins").at(0).at("variable"),
            "Farm::plots_[3].weeds");
}

TEST_F(Origins, TwoVariablesThatAreBothNeededAreBothNamed) {
  const json origins = finding("--set fault=pair").at("origins");
  ASSERT_EQ(origins.size(), 2U) << origins;
  EXPECT_EQ(origins[0].at("variable"), "Farm::sun_");
  EXPECT_EQ(origins[1].at("variable"), "Farm::water_");
  EXPECT_EQ(origins[0].at("together"), 1);
}

TEST_F(Origins, TheLinesThatWroteAndReadItAreQuotedInEveryReportAndAfterAMerge) {
  const json found = finding("--set fault=global");
  if (lacks_watchpoints(found)) GTEST_SKIP() << found["unread"];
  std::vector<std::string> places;
  for (const json& place : found.at("origins").at(0).at("places")) {
    EXPECT_EQ(place.at("file"), kFarmSource);
    places.push_back(place.value("role", "") + " " + place.value("tick", json()).dump() + " " +
                     place.value("source", ""));
  }
  EXPECT_THAT(places, Contains("declared null float rain = 0;"));
  EXPECT_THAT(places, Contains(AllOf(HasSubstr("written 3 "), HasSubstr("// writes rain"))));
  EXPECT_THAT(places, Contains(AllOf(HasSubstr("read 20 "), HasSubstr("// reads rain"))));

  replace_file(path("shard.json"), shell(line("--set fault=global --shard 1/1 --json")).out);
  const Output merged = run({program("sametick-farm"), "merge", path("shard.json"), "--junit", path("r.xml"),
                             "--markdown", path("r.md"), "--html", path("r.html")});
  const auto shows_it = AllOf(HasSubstr("g_weather.rain` is 1.5"), HasSubstr("writes rain"));
  EXPECT_THAT(merged.all(), shows_it);
  for (const char* report : {"r.xml", "r.md", "r.html"})
    EXPECT_THAT(read_file(path(report), 1 << 24), shows_it);
}

TEST_F(Origins, NoSourceIsQuotedFromOutsideTheWorkingFolder) {
  const Output output = shell(line("--set fault=global"), scratch_.path());
  EXPECT_THAT(output.out, AllOf(HasSubstr("declared at"), Not(HasSubstr("float rain"))));
}

TEST_F(Origins, ACauseThatIsOutOfReachGetsNoProvedOriginButANote) {
  const json found = finding("--set fault=umask");
  EXPECT_EQ(found.at("status"), "fail");
  for (const json& origin : found.value("origins", json::array()))
    EXPECT_EQ(origin.at("proved"), false) << origin;
  EXPECT_THAT(found.at("unread").dump(), HasSubstr("no variable explains the divergence"));
}

TEST_F(Origins, APassHasNone) {
  const json found = finding("");
  EXPECT_EQ(found.at("status"), "pass");
  EXPECT_FALSE(found.contains("origins") || found.contains("unread"));
}

TEST_F(Origins, WithoutDebugInformationASymbolIsNamedAndTheLackIsToo) {
  const json found = finding("--set fault=global", "sametick-farm-bare");
  EXPECT_THAT(found.at("origins").at(0).value("variable", ""), HasSubstr("g_weather"));
  EXPECT_THAT(found.at("unread").dump(), HasSubstr("sametick-farm-bare, which has no debug information"));
}

TEST_F(Origins, AGameThatCannotBeForkedIsSearchedInFreshRuns) {
  const json found = finding("--set fault=global --set threaded=true");
  EXPECT_EQ(found.at("origins").at(0).at("variable"), "g_weather.rain");
}

TEST_F(Origins, TheBudgetChangesNothingButTheOrigins) {
  const auto rest_of = [](json scenario) {
    scenario.erase("seconds");
    for (json& check : scenario.at("checks")) {
      check.erase("origins");
      check.erase("unread");
      check.erase("help");
    }
    return scenario;
  };
  const json off = scenarios("--set fault=global --explain 0").at(0);
  const json brief = scenarios("--set fault=global --explain 0.000001").at(0);
  EXPECT_FALSE(restore_of(off).contains("origins") || restore_of(off).contains("unread"));
  EXPECT_FALSE(restore_of(brief).contains("origins"));
  EXPECT_THAT(restore_of(brief).at("unread").dump(), HasSubstr("ran out of time"));
  EXPECT_EQ(rest_of(brief), rest_of(off));
  EXPECT_EQ(rest_of(scenarios("--set fault=global").at(0)), rest_of(off));
}

TEST_F(Origins, ASweepExplainsTheFirstSeedOfAGroup) {
  const json all = scenarios("--set fault=global --seeds 1..3 --jobs 1");
  EXPECT_TRUE(restore_of(all.at(0)).contains("origins"));
  EXPECT_EQ(restore_of(all.at(2)).at("status"), "fail");
  EXPECT_FALSE(restore_of(all.at(2)).contains("origins"));
}

}  // namespace
}  // namespace sametick::harness::test
