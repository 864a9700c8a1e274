// Scenarios as cases of GoogleTest and Google Benchmark.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

using Frameworks = Project;

TEST_F(Frameworks, EachScenarioIsAGoogleTestCase) {
  const std::string tests = shell_word(program("sametick-puppet-tests"));
  add_scenario("long walk", "golden = false\n");
  add_scenario("long-walk", "golden = false\n");
  add_scenario("by_hand", "manual = true\n");
  const Output list = sh(tests + " --gtest_list_tests");
  EXPECT_THAT(list.out, AllOf(HasSubstr("Verify/walk "), HasSubstr("Verify/long_walk "),
                              HasSubstr("Verify/long_walk_ "), Not(HasSubstr("by_hand"))));

  const std::string walk = tests + " '--gtest_filter=*/walk'";
  EXPECT_THAT(sh(walk), ExitsSaying(1, "[  FAILED  ] Game.Verify/walk"));
  ASSERT_THAT(sh(tests + " accept --force --checks repeat"), ExitsSaying(0, "golden/walk.trace"));
  EXPECT_THAT(sh(walk), ExitsSaying(0, "[  PASSED  ] 1 test"));
  EXPECT_THAT(sh("PUPPET_FLIP_TICK=12 " + walk), ExitsSaying(1, "tick 12"));
}

TEST_F(Frameworks, AFolderWithoutScenariosFailsItsTest) {
  EXPECT_THAT(sh("rm scenarios/walk.toml; " + shell_word(program("sametick-puppet-tests"))),
              ExitsSaying(1, "[  FAILED  ] Game.Verify/folder"));
}

TEST_F(Frameworks, AScenarioIsAGoogleBenchmarkCase) {
  const std::string line = shell_word(program("sametick-puppet-benchmarks")) +
                           " --benchmark_min_time=0.00001 --benchmark_format=json";
  const Json run = Json::parse(sh(line).out).at("benchmarks").at(0);
  EXPECT_EQ(run.at("name"), "scenarios/walk.toml/manual_time");
  EXPECT_NEAR(run.at("tick_seconds").get<double>() * 20e9 / run.at("real_time").get<double>(), 1, 1e-3);

  add_scenario("walk", "[params]\nbodes = 2\n");
  EXPECT_THAT(sh(line).out, HasSubstr("did you mean `bodies`"));
}

}  // namespace
}  // namespace sametick::harness::test
