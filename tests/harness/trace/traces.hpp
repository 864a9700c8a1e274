// Writes and reads whole traces in memory.
#pragma once

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "support/model_state.hpp"
#include "trace/container.hpp"
#include "trace/magic.hpp"
#include "trace/trace_reader.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness::test {

using testing::ElementsAre;
using testing::HasSubstr;

struct WholeTrace {
  TraceHeader header;
  std::vector<TickRecord> ticks;
  Ending ending;
  bool refused = false;  // It could not even be opened. The ending has only the message.
};

inline std::string bytes_of_trace(const WholeTrace& trace, std::size_t ticks_a_chunk = SIZE_MAX) {
  StringSink sink;
  TraceWriter writer(sink, trace.header);
  std::size_t count = 0;
  for (const TickRecord& tick : trace.ticks) {
    writer.add(tick);
    if (++count % ticks_a_chunk == 0) writer.flush();
  }
  writer.finish();
  return sink.bytes;
}

inline WholeTrace read_whole(std::string bytes, ReadOptions options = {}) {
  StringSource source(std::move(bytes));
  std::unique_ptr<TickSource> reader;
  try {
    reader = read_trace(source, "a.trace", options);
  } catch (const InputError& error) {
    return {.ending = {Ending::kCorrupt, error.what()}, .refused = true};
  }
  WholeTrace trace{reader->header()};
  while (const TickRecord* tick = reader->next()) trace.ticks.push_back(*tick);
  trace.ending = reader->ending();
  return trace;
}

inline WholeTrace read_whole_file(const std::string& path) { return read_whole(read_file(path, 1 << 28)); }

struct PlacedRecord {
  std::size_t start = 0;
  std::size_t end = 0;
  Record record;
};

inline std::vector<PlacedRecord> records_of(const std::string& bytes) {
  StringSource source(bytes.substr(kTraceMagic.size()));
  RecordReader reader(source, kTraceMagic.size());
  std::vector<PlacedRecord> records;
  for (std::size_t start = reader.offset(); auto record = reader.next(); start = reader.offset()) {
    records.push_back({start, reader.offset(), std::move(*record)});
  }
  return records;
}

inline std::optional<Model> model_if_any(const Schema& schema, const std::optional<Snapshot>& state) {
  return state ? std::optional(model_of(schema, *state)) : std::nullopt;
}

inline void expect_same_tick(const Schema& schema, const TickRecord& read, const TickRecord& written) {
  SCOPED_TRACE(testing::Message() << "tick " << written.tick);
  const auto plain = [&](const TickRecord& tick) {
    const Checkpoint saved = tick.checkpoint.value_or(Checkpoint{.save = "none"});
    return std::tuple(tick.tick, tick.digest, tick.component_digests, saved.tick, saved.save, saved.labels);
  };
  EXPECT_TRUE(plain(read) == plain(written));
  EXPECT_TRUE(read.inputs == written.inputs);
  EXPECT_TRUE(model_if_any(schema, read.state) == model_if_any(schema, written.state));
  const auto same_step = [&](const Step& a, const Step& b) {
    return std::tie(a.phase, a.digest, a.queued, a.draws, a.state_digest) ==
               std::tie(b.phase, b.digest, b.queued, b.draws, b.state_digest) &&
           model_if_any(schema, a.state) == model_if_any(schema, b.state);
  };
  EXPECT_TRUE(std::ranges::equal(read.steps, written.steps, same_step));
}

inline void expect_same_ticks(const WholeTrace& read, const WholeTrace& written) {
  EXPECT_EQ(read.ending.kind, Ending::kComplete) << read.ending.message;
  ASSERT_EQ(read.ticks.size(), written.ticks.size());
  for (std::size_t i = 0; i < read.ticks.size(); ++i) {
    expect_same_tick(written.header.schema, read.ticks[i], written.ticks[i]);
  }
}

inline TraceHeader sample_header(bool dense_ids) {
  TraceHeader header{.build = {{"game", "1.2"}}};
  header.schema = {.components = {{"Unit", {{"hp", Type::kI16}, {"name", Type::kText, 0}}}, {"Tag"}},
                   .inputs = {{"fire", Type::kBool, 0, 1},
                              {"turn", Type::kI64, -5, 5},
                              {"aim", Type::kF64, 0, 1},
                              {"chat", Type::kBytes, 0, 8}},
                   .players = 2,
                   .dense_ids = dense_ids};
  header.scenario = {.name = "duel", .simulation = "arena", .seed = 7, .ticks = 10};
  header.scenario.params["size"] = {std::int64_t{3}};
  header.phases = {{.name = "Step", .is_group = true},
                   {.name = "Move", .group = 0, .writes = std::vector<std::string>{"Unit"}}};
  return header;
}

// Ticks 5 to 10, with something of all that a tick can hold. The files beside this one hold it too.
inline WholeTrace sample_trace(bool dense_ids = true) {
  WholeTrace trace{sample_header(dense_ids)};
  const Schema& schema = trace.header.schema;
  Model model = {{"Unit", {{1, {{items<std::int16_t>(90), "ox"}}}, {300, {{items<std::int16_t>(-2), ""}}}}}};
  for (std::uint32_t tick = 5; tick <= 10; ++tick) {
    const Snapshot before = snapshot_of(schema, model);
    model["Unit"][1].fields[0][0] = static_cast<char>(tick);
    if (tick == 6) model["Tag"][2] = {{}, false};
    if (tick == 7) model["Unit"][0] = {{items<std::int16_t>(1), "heron"}};
    if (tick == 9) model["Unit"].erase(300), model.erase("Tag");
    const auto view = view_for(schema);
    view->begin({.keep = true});
    put_fields(*view, model);
    view->end();
    TickRecord record{.tick = tick, .digest = view->digest()};
    if (tick != 8) record.state = view->snapshot();
    if (tick <= 7) record.inputs = {{0, 1, true}, {1, 0, -std::int64_t{tick}}};
    if (tick == 9) record.inputs = {{2, 0, 0.25}, {3, 1, std::string("gg")}};
    const auto unit = static_cast<std::uint32_t>(view->component_digest(0));
    if (tick != 10) record.component_digests = {unit, static_cast<std::uint32_t>(view->component_digest(1))};
    if (tick != 10)
      record.steps = {{.phase = 1, .digest = unit + 9, .queued = 9, .draws = {{"wind", tick / 2}}}};
    if (tick == 7)
      record.steps.push_back({.phase = 1, .state = before, .state_digest = *trace.ticks.back().digest});
    if (tick == 5) record.checkpoint = Checkpoint{tick, "saved", {{"scouts", {1, 300}}}};
    trace.ticks.push_back(std::move(record));
  }
  return trace;
}

}  // namespace sametick::harness::test
