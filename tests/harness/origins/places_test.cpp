// Origins of faults in memory and in calls, on the ECS, and in the other commands.
#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

auto marked(const std::string& role, const std::string& mark) {
  return AllOf(StartsWith(role), EndsWith("// " + mark));
}

// Runs in the project's folder, where the game's source lies.
class Quarry : public ::testing::Test {
 protected:
  void SetUp() override {
    write_scenario("quarry", "");
    if (first_origin("verify", "--checks memory --set fault=local").is_null())
      GTEST_SKIP() << "there are no watchpoints";
  }

  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path() + "/" + name; }
  void write_scenario(const std::string& simulation, const std::string& rest) const {
    replace_file(path("game.toml"), "simulation = '" + simulation + "'\nseed = 1\nticks = 8\n" + rest);
  }
  [[nodiscard]] Output call(const std::string& command, const std::string& flags) const {
    return shell(shell_line({program("sametick-quarry"), command, path("game.toml")}) + " " + flags);
  }
  [[nodiscard]] json first_origin(const std::string& command, const std::string& flags) const {
    const Output output = call(command, flags + " --json --artifacts " + path("kept"));
    json finding = json::parse(output.out);
    if (finding.contains("scenarios")) {
      for (const json& check : json(finding["scenarios"].at(0).at("checks"))) {
        if (check.at("status") == "fail") finding = check;
      }
    }
    const bool cannot_watch =
        finding.value("unread", json()).dump().find("no watchpoints") != std::string::npos;
    EXPECT_TRUE(finding.contains("origins") || cannot_watch) << output.all();
    return finding.value("origins", json::array({nullptr})).at(0);
  }
  [[nodiscard]] static std::vector<std::string> lines_of(const json& origin) {
    std::vector<std::string> lines;
    for (const json& place : origin.at("places"))
      lines.push_back(place.value("role", "") + " " + place.value("source", ""));
    return lines;
  }

 private:
  TempFolder scratch_;
};

TEST_F(Quarry, AnUnsetLocalIsNamedWithItsFunction) {
  const json origin = first_origin("verify", "--checks memory --set fault=local");
  EXPECT_EQ(origin.value("variable", ""), "found.veins[1]");
  EXPECT_THAT(lines_of(origin),
              ElementsAre(marked("declared", "declares found"), marked("read", "reads veins")));
  EXPECT_EQ(origin["places"].back().at("function"), "survey");
}

TEST_F(Quarry, AnUnsetMemberIsNamedThoughItsObjectLastsLessThanATick) {
  const json origin = first_origin("verify", "--checks memory --set fault=passing");
  EXPECT_EQ(origin.value("variable", ""), "Cart::load");
  EXPECT_THAT(lines_of(origin),
              AllOf(Contains(marked("allocated", "allocates cart")), Contains(marked("read", "reads load"))));
}

TEST_F(Quarry, APointerIntoAVectorThatGrewHasTheLinesThatAllocatedFreedAndRead) {
  const json origin = first_origin("verify", "--checks memory --set fault=stale");
  EXPECT_EQ(origin.value("variable", ""), "Cart::wheels");
  EXPECT_THAT(lines_of(origin),
              ElementsAre(StartsWith("declared"), marked("allocated", "grows carts"),
                          marked("written", "moves carts"), marked("read", "reads wheels")));
}

TEST_F(Quarry, ACallInsideAStrippedLibraryIsBlamedOnTheLineThatCallsTheLibrary) {
  EXPECT_THAT(lines_of(first_origin("verify", "--checks clock --set fault=library")),
              ElementsAre(marked("called", "calls library")));
}

TEST_F(Quarry, OnlyTheQuestionAboutTheHostWhoseAnswerMattersIsNamed) {
  EXPECT_THAT(lines_of(first_origin("verify", "--checks host --set fault=cores")),
              ElementsAre(marked("called", "counts cores")));
  EXPECT_THAT(lines_of(first_origin("verify", "--checks host --set fault=zone")),
              ElementsAre(marked("called", "reads zone")));
}

TEST_F(Quarry, TheWriterOfAChangedFieldIsNamedByEveryCommandAndIsNotCalledProved) {
  const std::string goldens = " --golden-dir " + path("golden");
  ASSERT_EQ(call("accept", "--force --checks repeat" + goldens).exit_code, 0);
  ASSERT_EQ(call("record", "--detail state -o " + path("old.trace")).exit_code, 0);
  write_scenario("quarry", "[params]\nbonus = 77\n");
  for (const json& origin :
       {first_origin("verify", "--checks golden" + goldens), first_origin("review", goldens)}) {
    EXPECT_EQ(origin.value("variable", ""), "Quarry.stone");
    EXPECT_EQ(origin.value("proved", true), false);
    EXPECT_THAT(lines_of(origin), ElementsAre(marked("written", "writes stone")));
  }
  EXPECT_THAT(lines_of(first_origin("bisect", path("old.trace"))),
              ElementsAre(marked("written", "writes stone")));
}

TEST_F(Quarry, TheWriterThatIsNamedIsInTheGuiltySystem) {
  const std::string goldens = " --golden-dir " + path("golden");
  write_scenario("bank", "");
  ASSERT_EQ(call("accept", "--force --checks repeat" + goldens).exit_code, 0);
  write_scenario("bank", "[params]\nbonus = 77\n");
  const json origin = first_origin("review", goldens);
  EXPECT_EQ(origin.value("variable", ""), "Account.ore");
  EXPECT_THAT(lines_of(origin), ElementsAre(marked("written", "deposits ore")));
}

TEST_F(Quarry, BisectOfTheKeptTracesFindsTheOriginAgain) {
  static_cast<void>(first_origin("verify", "--checks memory --set fault=passing"));
  const Output output =
      run({program("sametick-quarry"), "bisect", path("kept/game.seed1.memory.baseline.trace"),
           path("kept/game.seed1.memory.trace"), "--artifacts", path("kept")});
  EXPECT_THAT(output.all(), HasSubstr("origin: `Cart::load` is read before it is written"));
}

TEST_F(Quarry, OnTheEcsACaptureAServiceAndAStaticAreEachNamed) {
  write_scenario("mine", "");
  for (const auto& [fault, name] :
       {std::pair("capture", "shifts"), {"service", "Lift::trips"}, {"static", "blasts"}})
    EXPECT_EQ(
        first_origin("verify", std::string("--checks restore --set fault=") + fault).value("variable", ""),
        name);
}

}  // namespace
}  // namespace sametick::harness::test
