#include "support/program.hpp"

namespace sametick::harness::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Output verify_example(const std::string& name, const std::vector<std::string>& flags) {
  const TempFolder scratch;
  std::vector<std::string> words = {program("sametick"), "verify",
                                    absolute_path("scenarios/" + name + ".toml"), "--golden-dir",
                                    absolute_path("golden")};
  words.insert(words.end(), flags.begin(), flags.end());
  return run(words, scratch.path());
}

class Example : public testing::TestWithParam<const char*> {};

TEST_P(Example, PassesEveryCheckWithNoWarning) {
  const Output output = verify_example(GetParam(), {"--json"});
  EXPECT_EQ(output.exit_code, 0) << output.all();
  EXPECT_THAT(output.out, Not(testing::ContainsRegex("[1-9] warning|\"warnings\"")));
  for (const char* check :
       {"expect", "schedule", "golden", "repeat", "pacing", "restore", "rollback", "reuse", "fpenv"})
    EXPECT_THAT(output.out, HasSubstr(std::string("{\"name\":\"") + check + "\",\"status\":\"pass\""));
  // These two run each system alone, and have no jobs.
  const bool is_serial = std::string(GetParam()) == "hunger" || std::string(GetParam()) == "shooter";
  EXPECT_THAT(output.out,
              HasSubstr(std::string(R"({"name":"threads","status":")") + (is_serial ? "skipped" : "pass")));
}

INSTANTIATE_TEST_SUITE_P(All, Example,
                         testing::Values("agents", "drift", "flock", "hunger", "projectiles", "shooter",
                                         "skirmish", "stages"),
                         [](const auto& each) { return std::string(each.param); });

TEST(Hunger, DropsADependencyOfACycleWithAWarning) {
  const Output output = verify_example("hunger", {"--set", "cycle=true", "--checks", "schedule"});
  EXPECT_EQ(output.exit_code, 0);
  EXPECT_THAT(output.all(), HasSubstr("Graze no longer runs after Forage"));
}

TEST(Stages, PresentsNothingOnceItsOnlyPresentationSystemIsRemoved) {
  EXPECT_EQ(verify_example("stages", {"--checks", "presentation"}).exit_code, 0);
  const Output output = verify_example("stages", {"--set", "debug_lines=false", "--checks", "presentation"});
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.all(), HasSubstr("no system in Presentation"));
}

}  // namespace
}  // namespace sametick::harness::test
