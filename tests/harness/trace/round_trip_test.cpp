#include "trace/limits.hpp"
#include "trace/trace.pb.h"
#include "traces.hpp"

namespace sametick::harness::test {
namespace {

// Whether ids are dense.
class RoundTrip : public testing::TestWithParam<bool> {};

INSTANTIATE_TEST_SUITE_P(Ids, RoundTrip, testing::Bool(),
                         [](const auto& each) { return each.param ? "Dense" : "Arbitrary"; });

void expect_sample_header(const TraceHeader& header, bool dense_ids) {
  const TraceHeader written = sample_header(dense_ids);
  EXPECT_TRUE(header.schema == written.schema);
  EXPECT_EQ(header.build, written.build);
  EXPECT_EQ(header.scenario.simulation, "arena");
  EXPECT_EQ(header.scenario.seed, 7U);
  EXPECT_TRUE(header.scenario.params == written.scenario.params);
  ASSERT_EQ(header.phases.size(), 2U);
  EXPECT_TRUE(header.phases[0].is_group);
  EXPECT_EQ(header.phases[1].group, 0);
  EXPECT_EQ(header.phases[1].reads, std::nullopt);
  EXPECT_EQ(header.phases[1].writes, written.phases[1].writes);
}

TEST_P(RoundTrip, KeepsEverythingWhereverChunksEnd) {
  const WholeTrace trace = sample_trace(GetParam());
  for (std::size_t ticks_a_chunk = 1; ticks_a_chunk <= trace.ticks.size(); ++ticks_a_chunk) {
    const WholeTrace read = read_whole(bytes_of_trace(trace, ticks_a_chunk));
    expect_sample_header(read.header, GetParam());
    expect_same_ticks(read, trace);
  }
}

// These files may never be written again: every later version must read them.
TEST_P(RoundTrip, ReadsTheFrozenFilesOfVersionOne) {
  const WholeTrace read = read_whole_file(std::string("tests/harness/trace/version1-") +
                                          (GetParam() ? "dense" : "arbitrary") + ".trace");
  expect_sample_header(read.header, GetParam());
  expect_same_ticks(read, sample_trace(GetParam()));
}

TEST_P(RoundTrip, KeepsStatesThroughRandomChanges) {
  SeededRandom random(5);
  WholeTrace trace{{.schema = every_kind_of_field(GetParam())}};
  Model model;
  for (Tick tick = 0; tick < 40; ++tick) {
    change_at_random(trace.header.schema, model, random);
    change_at_random(trace.header.schema, model, random);
    trace.ticks.push_back({.tick = tick, .digest = random.next()});
    if (random.below(4) != 0) trace.ticks.back().state = snapshot_of(trace.header.schema, model);
  }
  expect_same_ticks(read_whole(bytes_of_trace(trace, 7)), trace);
}

TEST(Trace, KeepsTheExtremesOfTicksIdsAndInputs) {
  WholeTrace trace{sample_header(false)};
  trace.ticks = {
      {.tick = UINT64_MAX - 1, .digest = 0, .inputs = {{1, 0, INT64_MIN}, {1, 1, INT64_MAX}, {2, 0, -0.0}}},
      {.tick = UINT64_MAX, .digest = UINT64_MAX, .inputs = {{3, 0, std::string(1, '\0')}}}};
  trace.ticks[0].state = snapshot_of(trace.header.schema, {{"Tag", {{0, {}}, {UINT64_MAX, {}}}}});
  expect_same_ticks(read_whole(bytes_of_trace(trace)), trace);
}

TEST(Trace, CanBeReadWithoutItsState) {
  WholeTrace trace = sample_trace();
  const WholeTrace read = read_whole(bytes_of_trace(trace, 2), {.state = false});
  for (TickRecord& tick : trace.ticks) {
    tick.state.reset();
    for (Step& step : tick.steps) step.state.reset();
  }
  expect_same_ticks(read, trace);
}

TEST(Trace, HasTheSameBytesWhereverItsScenarioLay) {
  WholeTrace trace = sample_trace();
  const std::string bytes = bytes_of_trace(trace);
  trace.header.scenario.path = "elsewhere/duel.toml";
  trace.header.scenario.simulation_line = trace.header.scenario.params["size"].line = {12};
  EXPECT_EQ(bytes_of_trace(trace), bytes);
}

WholeTrace digests_only(Tick ticks) {
  WholeTrace trace;
  for (Tick tick = 0; tick < ticks; ++tick) trace.ticks.push_back({.tick = tick, .digest = chain(0, tick)});
  return trace;
}

TEST(Trace, OfDigestsTakesAtMostTenBytesATick) {
  const WholeTrace trace = digests_only(10'000);
  const std::string bytes = bytes_of_trace(trace);
  EXPECT_LE(bytes.size(), 10 * trace.ticks.size());
  const WholeTrace read = read_whole(bytes);
  EXPECT_EQ(read.ticks.size(), trace.ticks.size());
  EXPECT_EQ(read.ticks.back().digest, trace.ticks.back().digest);
}

TEST(Trace, HasABoundedIndexOfKeyframes) {
  const std::string bytes = bytes_of_trace(digests_only(2 * kIndexEntriesMax + 10), 1);
  const std::vector<PlacedRecord> records = records_of(bytes);
  pb::Index index;
  ASSERT_TRUE(index.ParseFromString(records[records.size() - 2].record.body));
  ASSERT_EQ(index.ticks_size(), 2051);
  for (int entry = 0; entry < index.ticks_size(); ++entry) {
    ASSERT_EQ(index.ticks(entry), 4U * entry);
    ASSERT_EQ(index.offsets(entry), records[1 + index.ticks(entry)].start);
  }
  EXPECT_EQ(records.back().end - records.back().start, 44U);
}

TEST(Trace, IsNotWrittenIfItCouldNotBeRead) {
  WholeTrace trace = sample_trace();
  trace.ticks[0].steps[0].draws[std::string(1025, 's')] = 1;
  EXPECT_THROW(bytes_of_trace(trace), InputError);
}

}  // namespace
}  // namespace sametick::harness::test
