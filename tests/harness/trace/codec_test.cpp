// Our codec against the real Protocol Buffers library, whose classes are made from the .proto files.
#include <gtest/gtest.h>

#include "protocol/plan.hpp"
#include "protocol/plan.pb.h"

namespace sametick::harness::test {
namespace {

// Equal bytes show that both sides agree on the number and type of every field.
template <class Reference, class Message>
Reference through_the_library(const Message& message) {
  const std::string bytes = serialize(message);
  Reference reference;
  EXPECT_TRUE(reference.ParseFromString(bytes));
  reference.DiscardUnknownFields();
  EXPECT_EQ(reference.SerializeAsString(), bytes);
  Message again;
  EXPECT_TRUE(parse(bytes, again));
  EXPECT_EQ(serialize(again), bytes);
  return reference;
}

Schema full_schema() {
  return {.components = {{.name = "Body", .fields = {{"x", Type::kF32, 3, true}}, .global = true}},
          .inputs = {{"push", Type::kF64, -0.0, 2}},
          .players = 2,
          .dense_ids = true};
}

Scenario full_scenario() {
  const std::vector<Literal> items = {false, std::int64_t{-5}, UINT64_MAX, 0.0, std::string("\xFF")};
  return {.path = "a.toml",
          .name = "a",
          .simulation = "sim",
          .simulation_line = {1},
          .seed = 2,
          .ticks = 3,
          .portable = true,
          .manual = true,
          .params = {{"size", {INT64_MIN, {4}}}},
          .edits = {{EditKind::kSet, 1, std::string("hero"), 2, {{"Body", {{"x", items, {5}}}, {6}}}, {7}}},
          .inputs = {{"push", 1, 2, 3, 1.5, 4, {8}, "cells"}},
          .expectations = {{3, true, std::uint64_t{0}, {{"Body", "x", 1, items[1], items[3], {9}}}, {10}}},
          .skips = {{"host", "why"}},
          .start = Checkpoint{4, "save", {{"boss", {17}}}}};
}

Variation full_variation() {
  return {true,
          {{2, 3, 4, 5, 6, true, 8, 9, 10, true, 11, true, 13, 14, 15, true, -16, true},
           1,
           {"home"},
           true,
           {17, UINT32_MAX},
           Surroundings::Rounding::kDownward,
           true,
           {1, 2, 3, 4}},
          true,
          4,
          5,
          {0, 6},
          7,
          8,
          9,
          {16},
          {10},
          {11},
          12,
          13,
          14};
}

TEST(Codec, ARequestIsWhatTheLibraryWouldWrite) {
  const Plan plan{.work = Work::kTimeSaves,
                  .scenario = full_scenario(),
                  .variation = full_variation(),
                  .start = Checkpoint{3, "save", {{"hero", {1, 2}}}},
                  .last_tick = 4,
                  .recording = {5, true, {7}, {8}, {9}, full_schema(), true, 17, true},
                  .expected = {0, 10},
                  .expected_from = 11,
                  .examine = true,
                  .name_callers = true};
  const pb::Plan seen =
      through_the_library<pb::Request>(Request{.protocol = 1, .run = plan, .identify = true}).run();
  EXPECT_EQ(seen.work(), pb::Plan::TIME_SAVES);
  EXPECT_EQ(seen.scenario().params(0).items(0).integer(), INT64_MIN);
  EXPECT_EQ(seen.scenario().edits(0).components(0).fields(0).items(2).natural(), UINT64_MAX);
  EXPECT_EQ(seen.variation().surroundings().libm_ulps(), -16);
  EXPECT_EQ(seen.variation().surroundings().only_sites(1), UINT32_MAX);
  EXPECT_EQ(seen.variation().save_ticks(0), 16U);
  EXPECT_EQ(seen.probe_ticks(0), 8U);
  EXPECT_EQ(seen.expected(1), 10U);
  EXPECT_EQ(seen.start().labels(0).ids(1), 2U);
}

TEST(Codec, ARuntimesMessagesAreWhatTheLibraryWouldWrite) {
  const Runtime runtime{"Lua", {{"a", "b", "c", "d", "e", "f"}}, true, true, true, true, true, true};
  EXPECT_EQ(through_the_library<pb::Runtime>(runtime).topics(0).help(), "f");
  const InspectOrder order{.trial = TickTrial{.runtime = {{{"key", "bytes"}}, true}},
                           .runtime = RuntimeOrder{true, {"key"}, "game", "clock"}};
  EXPECT_EQ(through_the_library<pb::InspectOrder>(order).runtime().topic(), "clock");
  const SourceLocation line{"a.lua", 1, "tick", "a.out"};
  const InspectAnswer answer{
      .runtime = {{{"key", "name", "text", 1, 2}}, {"x"}, {{"key", "y"}}, {line}, {3}, 4, 5}};
  EXPECT_EQ(through_the_library<pb::InspectAnswer>(answer).runtime().places(0).function(), "tick");
  EXPECT_EQ(through_the_library<pb::Surroundings>(Surroundings{.runtime_factor = "a", .runtime_value = 2})
                .runtime_value(),
            2U);
  EXPECT_EQ(
      through_the_library<pb::ShimReport>(ShimReport{.sites = {{.lines = {line}}}}).sites(0).lines(0).line(),
      1U);
  EXPECT_EQ(through_the_library<pb::Preloadable>(Preloadable{.runtime = {{"A=1"}, "B"}}).hash_seed_variable(),
            "B");
}

TEST(Codec, AnInspectionIsWhatTheLibraryWouldWrite) {
  const Plan plan{
      .work = Work::kInspect, .scenario = full_scenario(), .inspection = Inspection{1, {{2, 3}}, "Move"}};
  EXPECT_EQ(through_the_library<pb::Request>(Request{.run = plan}).run().inspection().system(), "Move");
  const MemoryPatch patch{1, "bytes", "mask", {2, 3}};
  const InspectOrder order{MemoryRange{4, 5}, TickTrial{{patch}, {patch}, {{6, 7}}, "Move", 8}};
  EXPECT_EQ(through_the_library<pb::InspectOrder>(order).trial().patches(0).links(1), 3U);
  const InspectAnswer answer{
      PausedProcess{
          {{"path", "id", 1, {2, 3}, {{4, 5}}}}, {6, 7}, true, 8, {9}, {}, true, {{"rand", {{1, 2}}}}},
      "bytes",
      0,
      true,
      RunPoint{{{"path", "id", 11}}, 12, Hook::kLoad, {{1, 2}}, Pass::kRolledBack},
      "why",
      {{"3", "Position.x", "1", "2"}},
      RunPoint{}};
  EXPECT_EQ(through_the_library<pb::InspectAnswer>(answer).paused().modules(0).writable(0).size(), 5U);
}

TEST(Codec, AReplyIsWhatTheLibraryWouldWrite) {
  Description description{
      .schema = full_schema(),
      .phases = {{.name = "Move", .reads = std::vector<std::string>{"Body"}, .rate = "1", .batch = 2}},
      .params = {{"size", 1.0}},
      .hooks = {"save"},
      .skips = {{"host", "why"}},
      .lint = {{true, "message", "fix"}},
      .has_own_lint = true,
      .build = {{"compiler", "any"}}};
  add_own_phases(description.phases);
  const Reply reply{.protocol = 1,
                    .error = "error",
                    .described = {{{"sim", "summary"}}, description, std::pair("size", "too small")},
                    .shim = {.calls = {0, 3}, .disturbed_frames = 7, .variables = {"HOME"}},
                    .program_digest = 12,
                    .modules = {{"", "id"}},
                    .unmet = {{1, "unmet"}},
                    .eventful_ticks = {20},
                    .phase_sequence = 31};
  const auto seen = through_the_library<pb::Reply>(reply);
  EXPECT_EQ(seen.description().header().phases(0).reads(0), "Body");
  EXPECT_EQ(seen.description().refused_param().text(), "too small");
  EXPECT_EQ(seen.shim().calls(1), 3U);
  EXPECT_EQ(seen.phase_sequence(), 31U);
  EXPECT_EQ(through_the_library<pb::Timings>(Timings{{1, 2}, {3}, true}).digests(0), 3U);
  EXPECT_EQ(through_the_library<pb::LoadOrder>(LoadOrder{Checkpoint(), 2}).last_tick(), 2U);
  EXPECT_TRUE(through_the_library<pb::LoadAnswer>(LoadAnswer{true, true, Checkpoint()}).has_save());
}

TEST(Codec, ReadsWhatOtherWritersMayWriteAndRefusesWhatIsCut) {
  using namespace std::string_view_literals;
  // An unknown field, a list that is not packed, and a number given twice.
  const std::string_view bytes = "\xFA\x01\x02no\x30\x05\x30\x06\x20\x01\x20\x08"sv;
  Variation variation;
  ASSERT_TRUE(parse(bytes, variation));
  EXPECT_EQ(variation, (Variation{.workers = 8, .order = {5, 6}}));
  for (const std::string_view broken : {bytes.substr(0, 4), bytes.substr(0, 6), "\x00\x00"sv, "\x0B"sv})
    EXPECT_FALSE(parse(broken, variation));
}

TEST(Codec, NotesGridsPrefabsAndCommandsAreAsTheProtoFileSays) {
  const Field field{.name = "path.x",
                    .count = 0,
                    .value_names = {"Far"},
                    .notes = SharedNotes({{9}, "path", {}, 4, true, false, true, -1, 2, 3})};
  const Field tiles{.name = "tiles", .count = 0, .notes = SharedNotes({.list = "tiles", .extents = {2, 3}})};
  const Schema schema{.components = {{.name = "Map", .fields = {tiles}, .width = 5, .height = 6}},
                      .inputs = {{.name = "Go", .type = Type::kBytes, .is_command = true, .fields = {field}}},
                      .dense_ids = true,
                      .prefabs = {"Tank"}};
  pb::Schema seen;
  ASSERT_TRUE(seen.ParseFromString(serialize(schema)));
  EXPECT_EQ(seen.components(0).height(), 6U);
  EXPECT_EQ(seen.inputs(0).fields(0).notes().fallback(), 3U);
  seen.DiscardUnknownFields();
  Schema again;
  ASSERT_TRUE(parse(seen.SerializeAsString(), again));
  EXPECT_TRUE(again == schema);
}

}  // namespace
}  // namespace sametick::harness::test
