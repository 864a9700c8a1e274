#include <sys/resource.h>

#include <csignal>
#include <functional>
#include <set>

#include "game.hpp"

namespace sametick::harness::test {
namespace {

using Recording = RecordedGame;

TEST_F(Recording, WritesTheMatchAndGivesEachDigest) {
  open({.simulation = "arena", .seed = 9, .tick_rate = 30, .build = "1.2"});
  EXPECT_EQ(sametick_recorder_param(recorder_, "map", "delta"), SAMETICK_OK);
  std::vector<std::uint64_t> digests;
  for (Tick tick = 0; tick <= 70; ++tick) {
    ASSERT_EQ(record(tick, tick % 3), SAMETICK_OK);
    digests.push_back(digest_);
  }
  const WholeTrace trace = closed();
  const Scenario& scenario = trace.header.scenario;
  EXPECT_EQ(std::tie(scenario.simulation, scenario.seed, scenario.tick_rate), std::tuple("arena", 9U, 30U));
  EXPECT_EQ(std::get<std::string>(scenario.params.at("map").value), "delta");
  EXPECT_EQ(trace.header.build.at("game"), "1.2");
  ASSERT_EQ(trace.ticks.size(), 71U);
  EXPECT_EQ(trace.ticks[0].checkpoint.value().save, "save of 0");
  for (const TickRecord& tick : trace.ticks) {
    EXPECT_EQ(tick.digest, digests[tick.tick]);
    expect_played(trace, tick, tick.tick % 3);
  }
}

TEST_F(Recording, TakesEveryKindOfValueAndInput) {
  open();
  sametick_declare_dense_ids(schema_);
  sametick_declare_players(schema_, 2);
  const sametick_component body = sametick_declare_component(schema_, "Body", 0);
  const sametick_component tag = sametick_declare_component(schema_, "Tag", 0);
  const sametick_field hp = sametick_declare_field(schema_, body, "hp", SAMETICK_I16, 1, 0);
  const sametick_field x = sametick_declare_field(schema_, body, "x", SAMETICK_F32, 1, 0);
  const sametick_field mass = sametick_declare_field(schema_, body, "mass", SAMETICK_F64, 1, 0);
  const sametick_field name =
      sametick_declare_field(schema_, body, "name", SAMETICK_TEXT, SAMETICK_VARIABLE, 0);
  const sametick_input fire = sametick_declare_input(schema_, "fire", SAMETICK_BOOL, 0, 1);
  const sametick_input aim = sametick_declare_input(schema_, "aim", SAMETICK_F64, 0, 1);
  const sametick_input chat = sametick_declare_input(schema_, "chat", SAMETICK_BYTES, 0, 9);

  sametick_state* state = sametick_recorder_begin(recorder_, 40);
  sametick_put_int(state, hp, 3, -5);
  sametick_put_f32(state, x, 3, 1.5F);
  sametick_put_f64(state, mass, 3, 2.5);
  sametick_put_items(state, name, 3, "ox", 2);
  sametick_put_component(state, tag, 8, 0);
  const std::uint64_t value = 77;
  const sametick_column column{&value, sizeof value};
  const sametick_table table{sizeof table, 0, 1, &column, 1};
  sametick_put_table(state, &table);
  sametick_recorder_input_bytes(recorder_, chat, 0, "gg", 2);
  sametick_recorder_input_f64(recorder_, aim, 1, 0.5);
  sametick_recorder_input_int(recorder_, fire, 1, 7);
  ASSERT_EQ(sametick_recorder_end(recorder_, nullptr), SAMETICK_OK) << sametick_last_error();

  const WholeTrace trace = closed();
  const Model model = {{"Unit", {{0, {{items(value)}}}}},
                       {"Body", {{3, {{items<std::int16_t>(-5), items(1.5F), items(2.5), "ox"}}}}},
                       {"Tag", {{8, {{}, false}}}}};
  const std::vector<InputValue> inputs = {{1, 1, true}, {2, 1, 0.5}, {3, 0, std::string("gg")}};
  EXPECT_EQ(trace.ticks.at(0).tick, 40U);
  EXPECT_TRUE(model_if_any(trace.header.schema, trace.ticks[0].state) == model);
  EXPECT_TRUE(trace.ticks[0].inputs == inputs);
}

TEST_F(Recording, DigestsTakeAtMostTenBytesATick) {
  open({.detail = SAMETICK_RECORD_DIGESTS});
  record_through(0, 4999);
  const WholeTrace trace = closed();
  EXPECT_EQ(trace.ticks.size(), 5000U);
  EXPECT_EQ(trace.ticks.back().digest, digest_);
  EXPECT_FALSE(trace.ticks.back().state);
  EXPECT_LE(size_of_file(path_), 50'000U);
}

TEST_F(Recording, ATickThatIsRecordedAgainReplacesItAndThoseAfter) {
  open({.rollback_ticks = 8});
  record_through(0, 6, 1);
  record_through(3, 4, 2);
  EXPECT_EQ(sametick_recorder_confirm(recorder_, 6), SAMETICK_OK);
  const WholeTrace trace = closed();
  ASSERT_EQ(trace.ticks.size(), 5U);
  for (const TickRecord& tick : trace.ticks) expect_played(trace, tick, tick.tick < 3 ? 1 : 2);
}

TEST_F(Recording, ARollbackNeedsNoStamps) {
  open({.rollback_ticks = 8});
  const auto digest_with = [&](Tick tick, std::uint64_t value) {
    const std::uint64_t no_stamps = 0;
    const sametick_column column{&value, sizeof value};
    sametick_table table{sizeof table, 0, 1, &column, 1};
    table.changed_pages = &no_stamps;
    sametick_put_table(sametick_recorder_begin(recorder_, tick), &table);
    sametick_recorder_end(recorder_, &digest_);
    return digest_;
  };
  const std::uint64_t first = digest_with(0, 1);
  EXPECT_EQ(digest_with(1, 2), first);
  EXPECT_NE(digest_with(1, 2), first);
}

TEST_F(Recording, OnlyConfirmedTicksAreWritten) {
  open({.rollback_ticks = 8});
  record_through(0, 6);
  sametick_recorder_confirm(recorder_, 3);
  EXPECT_EQ(closed().ticks.back().tick, 3U);
}

TEST_F(Recording, TicksOutOfTurnAreMisuseAndHarmNothing) {
  open({.rollback_ticks = 2});
  record_through(0, 2);
  expect_failure(record(3), SAMETICK_MISUSE, "3 ticks are unconfirmed, and rollback_ticks is 2");
  sametick_recorder_confirm(recorder_, 1);
  record_through(3, 3);
  expect_failure(record(1), SAMETICK_MISUSE, "ticks up to 1 are confirmed");
  record_through(3, 3);
  expect_failure(record(5), SAMETICK_MISUSE, "tick 5 cannot follow tick 3");
  record_through(4, 4);
  sametick_recorder_confirm(recorder_, 4);
  EXPECT_EQ(closed().ticks.size(), 5U);
}

TEST_F(Recording, ATickThatWasShownWronglyCanBeShownAgain) {
  open();
  record_through(0, 0);
  sametick_state* state = sametick_recorder_begin(recorder_, 1);
  sametick_put_uint(state, value_, 7, 1);
  expect_failure(sametick_put_uint(state, value_, 7, 2), SAMETICK_MISUSE, "duplicate id");
  expect_failure(sametick_recorder_end(recorder_, &digest_), SAMETICK_MISUSE,
                 "tick 1 is not recorded: duplicate id");
  record_through(1, 1);
  const WholeTrace trace = closed();
  expect_played(trace, trace.ticks.at(1), 0);
}

TEST_F(Recording, AGameThatChecksOnlyAtCloseLearnsOfTheFirstMisuse) {
  open();
  record_through(0, 1);
  sametick_recorder_begin(recorder_, 2);
  sametick_recorder_input_f64(recorder_, move_, 0, 1);
  sametick_recorder_end(recorder_, nullptr);
  record(3);
  expect_failure(close(), SAMETICK_MISUSE, "tick 2 is not recorded: input `move` has the type i64");
  EXPECT_EQ(truncated().ticks.size(), 2U);
}

TEST_F(Recording, TicksThatAreLostInTheSameWayHaveOtherDigests) {
  std::set<std::uint64_t> digests;
  for (int peer = 0; peer < 3; ++peer) {
    open();
    sametick_put_f32(sametick_recorder_begin(recorder_, 0), value_, 0, 1);
    sametick_recorder_end(recorder_, &digest_);
    digests.insert(digest_);
    close();
    record(0);  // With no recorder.
    digests.insert(digest_);
  }
  EXPECT_EQ(digests.size(), 6U);
}

TEST_F(Recording, AFirstTickThatIsLostIsNotForgiven) {
  for (const std::uint32_t rollback_ticks : {0, 8}) {
    open({.rollback_ticks = rollback_ticks});
    if (rollback_ticks != 0) record_through(7, 8);
    sametick_put_f32(sametick_recorder_begin(recorder_, 7), value_, 0, 1);
    sametick_recorder_end(recorder_, nullptr);
    EXPECT_EQ(record(8), SAMETICK_MISUSE);
    expect_failure(close(), SAMETICK_MISUSE, "tick 7 is not recorded");
    EXPECT_EQ(truncated().ticks.size(), 0U);
  }
}

TEST_F(Recording, AFirstTickThatNeverEndedCanBeShownAgain) {
  open();
  sametick_recorder_begin(recorder_, 7);
  expect_failure(record(8), SAMETICK_MISUSE, "the first tick, 7, is not recorded");
  record_through(7, 8);
  EXPECT_EQ(closed().ticks.size(), 2U);
}

TEST_F(Recording, CloseWritesTheTraceAndRepeatsAStrayCall) {
  const auto expect_repeated = [&](const std::function<sametick_status(sametick_state*)>& call,
                                   const std::string& cause) {
    SCOPED_TRACE(cause);
    open();
    sametick_state* state = sametick_recorder_begin(recorder_, 0);
    sametick_recorder_end(recorder_, nullptr);
    expect_failure(call(state), SAMETICK_MISUSE, cause);
    record_through(1, 2);
    expect_failure(close(), SAMETICK_MISUSE, cause);
    EXPECT_EQ(whole().ticks.size(), 3U);
  };
  expect_repeated([&](auto* state) { return sametick_put_uint(state, value_, 8, 1); }, "outside the tick");
  expect_repeated([&](auto*) { return sametick_recorder_input_int(recorder_, move_, 0, 1); },
                  "no tick is open");
  expect_repeated([&](auto*) { return sametick_recorder_write_save(recorder_, nullptr, 1); }, "is NULL");
  expect_repeated([&](auto*) { return sametick_recorder_end(recorder_, nullptr); }, "no tick is open");
  expect_repeated([&](auto*) { return sametick_recorder_param(recorder_, "a", "b"); },
                  "after the first tick");
}

TEST_F(Recording, AFailedDeclarationFailsEveryTick) {
  open();
  expect_failure(sametick_declare_field(schema_, 0, "value", SAMETICK_F32, 1, 0), SAMETICK_MISUSE,
                 "changes type");
  expect_failure(record(0), SAMETICK_MISUSE, "`Unit.value` changes type from u64 to f32");
  EXPECT_EQ(close(), SAMETICK_MISUSE);
}

TEST_F(Recording, CallsOutOfPlaceAreMisuse) {
  open();
  expect_failure(sametick_recorder_end(recorder_, nullptr), SAMETICK_MISUSE, "no tick is open");
  expect_failure(sametick_recorder_write_save(recorder_, "", 0), SAMETICK_MISUSE, "no tick is open");
  expect_failure(sametick_recorder_dump(recorder_, path_.c_str()), SAMETICK_MISUSE,
                 "only a recorder with ring_bytes");
  sametick_state* state = sametick_recorder_begin(recorder_, 0);
  expect_failure(sametick_recorder_param(recorder_, "a", "b"), SAMETICK_MISUSE, "after the first tick");
  expect_failure(sametick_recorder_input_int(recorder_, 5, 0, 1), SAMETICK_MISUSE, "no input's handle");
  expect_failure(sametick_recorder_input_int(recorder_, move_, 1, 1), SAMETICK_MISUSE, "for player 1");
  expect_failure(sametick_recorder_write_save(recorder_, nullptr, 3), SAMETICK_MISUSE, "is NULL");
  expect_failure(sametick_put_table(state, nullptr), SAMETICK_MISUSE, "is NULL");
  expect_failure(sametick_declare_component(schema_, nullptr, 0), SAMETICK_MISUSE, "is NULL");
}

TEST_F(Recording, AGameCanGoOnWithARecorderThatFailedToOpen) {
  const auto refusal = [](const sametick_recorder_options& options) {
    EXPECT_EQ(sametick_recorder_open(&options), nullptr);
    return std::string(sametick_last_error());
  };
  constexpr std::size_t kSize = sizeof(sametick_recorder_options);
  const std::string nowhere = folder_.path() + "/missing/a.trace";
  EXPECT_THAT(refusal({}), HasSubstr("struct_size"));
  EXPECT_THAT(refusal({kSize}), HasSubstr("either a path or ring_bytes"));
  EXPECT_THAT(refusal({.struct_size = kSize, .ring_bytes = 1, .detail = 7}), HasSubstr("detail 7"));
  EXPECT_THAT(refusal({.struct_size = kSize, .path = nowhere.c_str()}), HasSubstr("a.trace: cannot create"));
  EXPECT_EQ(sametick_recorder_dump(nullptr, "a.trace"), SAMETICK_MISUSE);
  EXPECT_THAT(sametick_last_error(), HasSubstr("a.trace: cannot create"));
  EXPECT_EQ(sametick_recorder_open(nullptr), nullptr);
  EXPECT_EQ(sametick_declare_component(sametick_recorder_schema(nullptr), "Unit", 0), SAMETICK_MISUSE);
  EXPECT_EQ(record(0), SAMETICK_MISUSE);
  EXPECT_EQ(sametick_recorder_confirm(nullptr, 0), SAMETICK_MISUSE);
  EXPECT_EQ(close(), SAMETICK_MISUSE);
}

// While it lives, no file of this process can grow beyond a size.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

TEST_F(Recording, AFullDiskIsAnErrorCodeAndDigestsGoOn) {
  open({.ring_bytes = 1 << 20});
  record_through(199, 199);
  const std::uint64_t expected = digest_;
  close();

  open();
  {
    const FullDisk disk(4000);
    for (Tick tick = 0; tick < 199; ++tick) record(tick);
  }
  expect_failure(record(199), SAMETICK_IO_ERROR, "match.trace: cannot write");
  EXPECT_EQ(digest_, expected);
  EXPECT_EQ(close(), SAMETICK_IO_ERROR);
  const WholeTrace trace = read_whole_file(path_);
  EXPECT_EQ(trace.ending.kind, Ending::kTruncated);
  EXPECT_EQ(trace.ticks.size(), 65U);
}

TEST_F(Recording, ADumpToAFullDiskLeavesTheOldFileAndTheRing) {
  open({.ring_bytes = 1 << 20});
  record_through(0, 9);
  dumped();
  record_through(10, 199);
  sametick_status status = SAMETICK_OK;
  {
    const FullDisk disk(4000);
    status = sametick_recorder_dump(recorder_, path_.c_str());
  }
  EXPECT_EQ(status, SAMETICK_IO_ERROR);
  EXPECT_THAT(find_files(folder_.path(), ""), ElementsAre(path_));
  EXPECT_EQ(whole().ticks.size(), 10U);
  EXPECT_EQ(dumped().ticks.size(), 200U);
}

TEST_F(Recording, AKilledGameLeavesATraceThatReadsUpToItsLastChunk) {
  const auto play = [&] {
    open();
    record_through(0, 150);
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(play(), testing::KilledBySignal(SIGKILL), "");
  const WholeTrace trace = read_whole_file(path_);
  EXPECT_EQ(trace.ending.kind, Ending::kTruncated);
  EXPECT_THAT(trace.ending.message, HasSubstr("the last good tick is 128"));
  expect_played(trace, trace.ticks.at(128), 0);
}

}  // namespace
}  // namespace sametick::harness::test
