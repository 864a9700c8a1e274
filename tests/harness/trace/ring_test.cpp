#include "game.hpp"
#include "recorder/tick_ring.hpp"

namespace sametick::harness::test {
namespace {

class Ring : public RecordedGame {
 protected:
  // A dump can be read only if it begins with a keyframe.
  void expect_replayable_dump(Tick last, std::size_t budget) {
    SCOPED_TRACE(testing::Message() << "dump at " << last);
    const WholeTrace trace = dumped();
    EXPECT_LE(size_of_file(path_), budget);
    ASSERT_FALSE(trace.ticks.empty());
    const TickRecord& first = trace.ticks.front();
    EXPECT_GT(first.tick, 0U);
    EXPECT_EQ(trace.ticks.back().tick, last);
    EXPECT_EQ(first.checkpoint.value_or(Checkpoint{}).save, "save of " + std::to_string(first.tick));
    if (!first.state) return;
    expect_played(trace, first, 0);
    expect_played(trace, trace.ticks.back(), 0);
  }
};

TEST_F(Ring, EveryDumpOfAWrappedRingBeginsWithAKeyframeAndASave) {
  for (const sametick_detail detail : {SAMETICK_RECORD_STATE, SAMETICK_RECORD_DIGESTS}) {
    open({.ring_bytes = 8000, .detail = detail});
    record_through(0, 1000);
    for (Tick last = 1037; last < 1400; last += 37) {
      record_through(last - 36, last);
      expect_replayable_dump(last, 8000);
      EXPECT_GT(size_of_file(path_), 4000U);
    }
    close();
  }
}

TEST_F(Ring, SavesAndTicksSurviveRollbacks) {
  open({.ring_bytes = 8000, .rollback_ticks = 6});
  for (Tick tick = 0; tick < 600; ++tick) {
    record_through(tick, tick);
    record_through(tick + 1, tick + 1 + tick % 5, 3);
    sametick_recorder_confirm(recorder_, tick);
    if (tick > 300 && tick % 29 == 0) expect_replayable_dump(tick, 8000);
  }
}

TEST_F(Ring, ThatHasNotWrappedHoldsEverything) {
  open({.ring_bytes = 1 << 20});
  expect_failure(sametick_recorder_dump(recorder_, path_.c_str()), SAMETICK_MISUSE, "nothing to dump");
  record_through(0, 99);
  EXPECT_EQ(dumped().ticks.size(), 100U);
}

TEST_F(Ring, ATickOverTheBudgetIsAnErrorAndTheRingRecovers) {
  units_ = 1000;
  open({.ring_bytes = 1 << 20});
  record_through(10, 10);
  const std::uint64_t expected = digest_;
  close();

  units_ = 4;
  open({.ring_bytes = 4000});
  record_through(0, 9);
  units_ = 1000;
  expect_failure(record(10), SAMETICK_MISUSE, "tick 10 alone does not fit in ring_bytes, which is 4000");
  EXPECT_EQ(digest_, expected);
  units_ = 4;
  record_through(11, 15);
  expect_replayable_dump(15, 4000);
}

TEST_F(Ring, ADumpThatEndsAtAMisuseSaysSo) {
  open({.ring_bytes = 4000});
  record_through(0, 4);
  sametick_put_f32(sametick_recorder_begin(recorder_, 5), value_, 0, 1);
  sametick_recorder_end(recorder_, nullptr);
  record(6);
  expect_failure(sametick_recorder_dump(recorder_, path_.c_str()), SAMETICK_MISUSE,
                 "ends early: tick 5 is not recorded: `Unit.value` has the type u64");
  EXPECT_EQ(truncated().ticks.size(), 5U);
  record_through(5, 6);
  EXPECT_EQ(dumped().ticks.size(), 7U);
}

TEST_F(Ring, EveryDumpRepeatsAStrayCall) {
  open({.ring_bytes = 4000});
  sametick_recorder_input_int(recorder_, move_, 0, 1);
  for (Tick tick = 0; tick < 2; ++tick) {
    record_through(tick, tick);
    expect_failure(sametick_recorder_dump(recorder_, path_.c_str()), SAMETICK_MISUSE, "no tick is open");
    EXPECT_EQ(whole().ticks.size(), tick + 1);
  }
}

TEST(TickRing, NeverExceedsItsBudgetWhateverTheTicksHold) {
  SeededRandom random(8);
  for (const std::size_t budget : {900, 3000, 20'000}) {
    TickRing ring(sample_header(true), budget);
    for (Tick tick = 0; tick < 1500; ++tick) {
      const std::size_t bytes = random.below(20) == 0 ? random.below(budget) : random.below(12);
      const TickRecord record{
          .tick = tick, .digest = random.next(), .inputs = {{3, 0, random_bytes(bytes, random)}}};
      const bool fits = ring.add(record, ring.wants_segment());
      ASSERT_LE(ring.bytes(), budget);
      ASSERT_TRUE(fits || bytes + 700 > budget) << bytes << " of " << budget;
      if (!fits || tick % 25 != 0) continue;
      StringSink dump;
      ring.dump(dump);
      ASSERT_LE(dump.bytes.size(), ring.bytes());
      const WholeTrace trace = read_whole(dump.bytes);
      ASSERT_EQ(trace.ending.kind, Ending::kComplete) << trace.ending.message;
      ASSERT_EQ(trace.ticks.back().digest, record.digest);
    }
  }
}

}  // namespace
}  // namespace sametick::harness::test
