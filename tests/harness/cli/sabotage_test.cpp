// Whatever befalls a command that replaces a file, the old file or the new one is there, whole.
#include "project.hpp"

namespace sametick::harness::test {
namespace {

const std::string kTarget = "golden/walk.trace";
const std::string kAccept = "puppet accept --checks repeat --runs 1 --jobs 1";
const std::string kRecord = "puppet record scenarios/walk.toml -o " + kTarget;

class Sabotage : public Project, public testing::WithParamInterface<const char*> {
 protected:
  void spoil_each_operation_of(const std::string& command) {
#ifdef SAMETICK_SANITIZED
    GTEST_SKIP() << "a sanitizer's runtime must be the first library to load";
#endif
    ASSERT_EQ(sh(command).exit_code, 0);
    const std::string wanted = contents(kTarget);
    ASSERT_EQ(sh("PUPPET_FLIP_TICK=3 " + command).exit_code, 0);
    const std::string old = contents(kTarget);
    ASSERT_NE(old, wanted);

    int failures = 0;
    for (int at = 1; at == 1 || path_exists(path("sabotaged")); ++at) {
      SCOPED_TRACE("operation " + std::to_string(at));
      replace_file(path(kTarget), old);
      const Output output =
          sh("rm -f sabotaged; env LD_PRELOAD=" + shell_word(program("../lib/libsaboteur.so")) +
             " SABOTAGE=" + GetParam() + " SABOTAGE_AT=" + std::to_string(at) + " " + command);
      const std::string left = contents(kTarget);
      EXPECT_TRUE(left == wanted || (left == old && output.exit_code != 0)) << output;
      if (output.exit_code == 0) continue;
      ++failures;
      if (GetParam() == std::string("kill")) continue;
      EXPECT_THAT(output, ExitsSaying(2, "No space left on device"));
      EXPECT_EQ(sh("ls -A golden").out, "walk.trace\n");
    }
    // At least: create, write, sync, close and rename.
    EXPECT_GE(failures, 5);
    EXPECT_EQ(contents(kTarget), wanted);
  }
};

TEST_P(Sabotage, OfAcceptLeavesAWholeGolden) { spoil_each_operation_of(kAccept); }
TEST_P(Sabotage, OfRecordLeavesAWholeTrace) { spoil_each_operation_of(kRecord); }
INSTANTIATE_TEST_SUITE_P(, Sabotage, testing::Values("once", "full", "kill"),
                         [](const auto& mode) { return std::string(mode.param); });

using TwoAccepts = Project;

TEST_F(TwoAccepts, AtOnceLeaveOneOfTheirGoldensWhole) {
  add_scenario("walk", "[params]\nbodies = 500\n", 100);
  accept();
  const std::string one = contents(kTarget);
  ASSERT_EQ(sh("PUPPET_FLIP_TICK=3 " + kAccept).exit_code, 0);
  const std::string other = contents(kTarget);
  const std::string race = "rm -r golden; PUPPET_FLIP_TICK=3 " + kAccept + " & " + kAccept +
                           " && wait $! && [ $(ls -A golden) = walk.trace ]";
  for (int round = 0; round < 5; ++round) {
    EXPECT_THAT(sh(race), ExitsSaying(0, "wrote"));
    EXPECT_TRUE(contents(kTarget) == one || contents(kTarget) == other);
  }
}

}  // namespace
}  // namespace sametick::harness::test
