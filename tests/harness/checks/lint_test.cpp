#include "checks/lint.hpp"

#include <gmock/gmock.h>

namespace sametick::harness {
namespace {

// So many phases write Body, and then two write Score.
std::vector<std::string> warnings_for(std::uint32_t writers, bool are_ordered) {
  Description description{.hooks = {"reorder"}};
  for (std::uint32_t index = 0; index < writers + 2; ++index) {
    Phase phase{.name = std::to_string(index) + "x",
                .reads = std::vector<std::string>(),
                .writes = std::vector<std::string>{index < writers ? "Body" : "Score"}};
    if (are_ordered && index > 0) phase.after = {index - 1};
    description.phases.push_back(phase);
  }
  add_own_phases(description.phases);
  const auto findings = lint_schedule(description);
  std::vector<std::string> messages;
  for (const LintFinding& finding : findings.value()) messages.push_back(finding.message);
  return messages;
}

TEST(Lint, ManyPhasesThatShareAComponentAreOneWarning) {
  EXPECT_THAT(
      warnings_for(300, false),
      testing::ElementsAre(testing::StartsWith("300x and 301x both write Score"),
                           testing::StartsWith("0x, 1x, 2x and 297 more systems conflict over Body")));
  EXPECT_THAT(warnings_for(5, false), testing::SizeIs(10 + 1));
  EXPECT_THAT(warnings_for(300, true), testing::IsEmpty());
}

}  // namespace
}  // namespace sametick::harness
