// The values that a finding shows for a golden are the golden's own.
#include "abacus.hpp"

namespace sametick::harness::test {
namespace {

using GoldenValues = Abacus;

// The game has no phases, so its golden has no steps within a tick.
TEST_F(GoldenValues, AreOfTheTickThatDivergedAndNotOfTheOneBefore) {
  write_scenario("", true);
  ASSERT_EQ(sh(abacus() + " accept --force --checks repeat").exit_code, 0);
  write_scenario("[params]\nhabits = 'fuse'\n", true);
  const Verdict verdict = ask(abacus() + " verify --checks golden");
  const nlohmann::json divergence = verdict.check("golden").at("divergence");
  EXPECT_EQ(divergence.at("tick"), 44);
  EXPECT_EQ(divergence.at("a"), std::to_string(44 * 45 / 2));
  EXPECT_EQ(divergence.at("b"), std::to_string(44 * 45 / 2 + 1));
}

}  // namespace
}  // namespace sametick::harness::test
