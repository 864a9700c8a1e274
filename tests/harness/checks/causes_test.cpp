#include "checks/causes.hpp"

#include <gmock/gmock.h>

namespace sametick::harness {
namespace {

using testing::ElementsAre;

CheckResult failure(const char* name, Tick tick, const char* system = "Move", const char* field = "x") {
  CheckResult check{.name = name, .status = Status::kFail};
  check.finding.divergence = Divergence{.tick = tick, .system = system};
  check.finding.divergence->state.counts = {{"Body", field, 1}};
  return check;
}

CheckResult in_hook(const char* name, Tick tick, const char* hook) {
  CheckResult check = failure(name, tick, "");
  check.finding.divergence->hook = hook;
  return check;
}

std::vector<std::string> causes_of(std::vector<CheckResult> checks) { return name_causes(checks); }

TEST(Causes, AnUninitialisedReadExplainsOnlyWhatFailsAtItsTick) {
  EXPECT_THAT(causes_of({failure("memory", 5), failure("address", 5), failure("clock", 5)}),
              ElementsAre("memory"));
  EXPECT_THAT(causes_of({failure("memory", 5), failure("clock", 6)}), ElementsAre("memory", "clock"));
  EXPECT_THAT(causes_of({failure("memory", 5), failure("clock", 5, "Wear", "hp")}),
              ElementsAre("memory", "clock"));
}

TEST(Causes, AtAnotherTickTheSystemAndAFieldMustBeShared) {
  EXPECT_THAT(causes_of({failure("restore", 85), failure("rollback", 33)}), ElementsAre("restore"));
  EXPECT_THAT(causes_of({failure("restore", 85), failure("rollback", 33, "Wear")}),
              ElementsAre("restore", "rollback"));
  EXPECT_THAT(causes_of({failure("restore", 85), failure("rollback", 33, "Move", "hp")}),
              ElementsAre("restore", "rollback"));
}

TEST(Causes, ALoadMatchesAnySystemButOtherHooksDoNot) {
  EXPECT_THAT(causes_of({in_hook("restore", 85, "load"), failure("rollback", 33)}), ElementsAre("restore"));
  EXPECT_THAT(causes_of({in_hook("pacing", 42, "frame"), failure("address", 20)}),
              ElementsAre("pacing", "address"));
  EXPECT_THAT(causes_of({in_hook("restore", 42, "tick"), in_hook("address", 20, "tick")}),
              ElementsAre("address"));
}

TEST(Causes, ACrashIsToldFromOtherFaultsByItsTickAndSystem) {
  CheckResult crash{.name = "memory", .status = Status::kFail};
  crash.finding.crash = Divergence{.tick = 500, .system = "Wear"};
  EXPECT_THAT(causes_of({crash, failure("order", 3), failure("restore", 9)}),
              ElementsAre("memory", "order", "restore"));
  EXPECT_THAT(causes_of({crash, failure("order", 500), failure("restore", 9, "Wear")}),
              ElementsAre("memory"));
}

TEST(Causes, RepeatIsOneOnlyIfNoSurroundingIsOrAStampWasMissed) {
  CheckResult repeat = failure("repeat", 9, "Wear", "hp");
  EXPECT_THAT(causes_of({repeat, failure("entropy", 5)}), ElementsAre("entropy"));
  EXPECT_THAT(causes_of({repeat, failure("order", 5)}), ElementsAre("repeat", "order"));
  repeat.finding.cause = "a stamp was missed";
  EXPECT_THAT(causes_of({repeat, failure("entropy", 5)}), ElementsAre("repeat", "entropy"));
}

TEST(Causes, AnExplainedCheckPointsAtTheCauseItself) {
  std::vector<CheckResult> checks = {failure("pacing", 21), failure("restore", 22),
                                     failure("rollback", 3, "Wear")};
  checks[2].explained_by = "restore";
  EXPECT_THAT(name_causes(checks), ElementsAre("pacing"));
  EXPECT_EQ(checks[2].explained_by, "pacing");
}

TEST(Causes, ACheckThatPassedExplainsNothing) {
  EXPECT_THAT(causes_of({{.name = "memory"}, failure("address", 5)}), ElementsAre("address"));
}

}  // namespace
}  // namespace sametick::harness
