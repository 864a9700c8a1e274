#include "checks/causes.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace sametick::harness {
namespace {

using testing::ElementsAre;
using enum CheckId;

CheckResult failure(CheckId id, Tick tick, const char* system = "Move", const char* field = "x") {
  CheckResult check{.id = id, .status = Status::kFail};
  check.finding.divergence = Divergence{.tick = tick, .system = system};
  check.finding.divergence->state.counts = {{"Body", field, 1}};
  return check;
}

CheckResult in_hook(CheckId id, Tick tick, Hook hook) {
  CheckResult check = failure(id, tick, "");
  check.finding.divergence->hook = hook;
  return check;
}

std::vector<CheckId> causes_of(std::vector<CheckResult> checks) { return name_causes(checks); }

TEST(Causes, AnUninitialisedReadExplainsOnlyWhatFailsAtItsTick) {
  EXPECT_THAT(causes_of({failure(kMemory, 5), failure(kAddress, 5), failure(kClock, 5)}),
              ElementsAre(kMemory));
  EXPECT_THAT(causes_of({failure(kMemory, 5), failure(kClock, 6)}), ElementsAre(kMemory, kClock));
  EXPECT_THAT(causes_of({failure(kMemory, 5), failure(kClock, 5, "Wear", "hp")}),
              ElementsAre(kMemory, kClock));
}

TEST(Causes, AnUninitialisedReadExplainsWhatRealThreadsDoToItsField) {
  const auto with_workers = [](CheckResult check, std::uint32_t workers) {
    check.finding.diagnosis.trial.emplace().variation.workers = workers;
    return check;
  };
  const CheckResult memory = failure(kMemory, 5);
  EXPECT_THAT(causes_of({memory, with_workers(failure(kThreads, 9, "Wear"), 7)}), ElementsAre(kMemory));
  EXPECT_THAT(causes_of({memory, with_workers(failure(kThreads, 9, "Wear"), 1)}),
              ElementsAre(kMemory, kThreads));
  EXPECT_THAT(causes_of({memory, with_workers(failure(kThreads, 9, "Wear", "hp"), 7)}),
              ElementsAre(kMemory, kThreads));
}

TEST(Causes, AtAnotherTickTheSystemAndAFieldMustBeShared) {
  EXPECT_THAT(causes_of({failure(kRestore, 85), failure(kRollback, 33)}), ElementsAre(kRestore));
  EXPECT_THAT(causes_of({failure(kRestore, 85), failure(kRollback, 33, "Wear")}),
              ElementsAre(kRestore, kRollback));
  EXPECT_THAT(causes_of({failure(kRestore, 85), failure(kRollback, 33, "Move", "hp")}),
              ElementsAre(kRestore, kRollback));
}

TEST(Causes, ALoadMatchesAnySystemButOtherHooksDoNot) {
  EXPECT_THAT(causes_of({in_hook(kRestore, 85, Hook::kLoad), failure(kRollback, 33)}), ElementsAre(kRestore));
  EXPECT_THAT(causes_of({in_hook(kPacing, 42, Hook::kFrame), failure(kAddress, 20)}),
              ElementsAre(kPacing, kAddress));
  EXPECT_THAT(causes_of({in_hook(kRestore, 42, Hook::kTick), in_hook(kAddress, 20, Hook::kTick)}),
              ElementsAre(kAddress));
}

TEST(Causes, ACrashIsToldFromOtherFaultsByItsTickAndSystem) {
  CheckResult crash{.id = kMemory, .status = Status::kFail};
  crash.finding.crash = Crash{.tick = 500, .system = "Wear"};
  EXPECT_THAT(causes_of({crash, failure(kOrder, 3), failure(kRestore, 9)}),
              ElementsAre(kMemory, kOrder, kRestore));
  EXPECT_THAT(causes_of({crash, failure(kOrder, 500), failure(kRestore, 9, "Wear")}), ElementsAre(kMemory));
}

TEST(Causes, RepeatIsOneOnlyIfNoSurroundingIsOrAStampWasMissed) {
  CheckResult repeat = failure(kRepeat, 9, "Wear", "hp");
  EXPECT_THAT(causes_of({repeat, failure(kEntropy, 5)}), ElementsAre(kEntropy));
  EXPECT_THAT(causes_of({repeat, failure(kOrder, 5)}), ElementsAre(kRepeat, kOrder));
  repeat.finding.diagnosis.cause.kind = Cause::Kind::kMissingStamp;
  EXPECT_THAT(causes_of({repeat, failure(kEntropy, 5)}), ElementsAre(kRepeat, kEntropy));
}

TEST(Causes, AnExplainedCheckPointsAtTheCauseItself) {
  std::vector<CheckResult> checks = {failure(kPacing, 21), failure(kRestore, 22),
                                     failure(kRollback, 3, "Wear")};
  checks[2].explained_by = kRestore;
  EXPECT_THAT(name_causes(checks), ElementsAre(kPacing));
  EXPECT_EQ(checks[2].explained_by, kPacing);
}

TEST(Causes, DoNotDependOnTheOrderOfTheChecks) {
  std::vector<CheckResult> checks = {failure(kRollback, 3), failure(kRestore, 9), failure(kAddress, 5),
                                     failure(kMemory, 5)};
  const auto by_id = [](const CheckResult& a, const CheckResult& b) { return a.id < b.id; };
  std::ranges::sort(checks, by_id);
  do {
    EXPECT_THAT(causes_of(checks), ElementsAre(kMemory));
  } while (std::ranges::next_permutation(checks, by_id).found);
}

TEST(Causes, ACheckThatPassedExplainsNothing) {
  EXPECT_THAT(causes_of({{.id = kMemory}, failure(kAddress, 5)}), ElementsAre(kAddress));
}

}  // namespace
}  // namespace sametick::harness
