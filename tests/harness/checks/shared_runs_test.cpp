#include "checks/shared_runs.hpp"

#include <gmock/gmock.h>

#include <deque>

namespace sametick::harness {
namespace {

using enum CheckId;
using ::testing::ElementsAre;

class SharedRuns : public ::testing::Test {
 protected:
  Variation& add(CheckId check) {
    const auto index = static_cast<std::size_t>(std::ranges::count(planned_, check, &PlannedTrial::check));
    planned_.push_back({check, index, &trials_.emplace_back(Trial{.variation = {.pinned = true}})});
    return trials_.back().variation;
  }
  [[nodiscard]] std::vector<std::size_t> sizes() const {
    std::vector<std::size_t> all;
    for (const SharedRun& run : share_runs(planned_)) all.push_back(run.size());
    return all;
  }
  [[nodiscard]] Variation first_run() const { return combined_trial(share_runs(planned_).front()).variation; }

 private:
  std::deque<Trial> trials_;
  std::vector<PlannedTrial> planned_;
};

TEST_F(SharedRuns, ARunVariesAllThatItsTrialsDo) {
  add(kPacing).frame_rate = 30;
  add(kAddress).surroundings.heap_order = 2;
  add(kEntropy).surroundings.entropy_seed = 5;
  add(kEntropy).surroundings.entropy_seed = 6;
  EXPECT_THAT(sizes(), ElementsAre(3, 1));
  Variation all{.pinned = true, .frame_rate = 30};
  all.surroundings.heap_order = 2;
  all.surroundings.entropy_seed = 5;
  EXPECT_EQ(first_run(), all);
}

TEST_F(SharedRuns, TrialsThatWantOneSettingDifferentlyAreKeptApart) {
  add(kMemory).surroundings.layout = 3;
  add(kAddress).surroundings.layout = 1;
  EXPECT_THAT(sizes(), ElementsAre(1, 1));
}

TEST_F(SharedRuns, WhatCouldHideAFillIsKeptFromIt) {
  add(kMemory).surroundings.freed_fill = 1;
  add(kAddress).surroundings.reuse_at_once = true;
  add(kThreads).workers = 2;
  add(kRollback).rollback_ticks = {1};
  add(kOrder).order = {1, 0};
  add(kPresentation).presented_player = 1;
  add(kReuse).abandoned_ticks = 3;
  EXPECT_THAT(sizes(), ElementsAre(1, 1, 1, 1, 1, 1, 1));
}

TEST_F(SharedRuns, MatchesOfOneSeedFollowEachOther) {
  for (const Tick ticks : {3, 8, 20}) add(kReuse).abandoned_ticks = ticks;
  add(kReuse) = {.pinned = true, .abandoned_ticks = 30, .abandoned_seed = 1};
  EXPECT_THAT(sizes(), ElementsAre(3, 1));
  EXPECT_THAT(first_run().abandoned_earlier, ElementsAre(3, 8));
  EXPECT_EQ(first_run().abandoned_ticks, 20U);
}

}  // namespace
}  // namespace sametick::harness
