// A game that uses the recorder through the C API only.
#pragma once

#include <sametick/sametick.h>

#include "traces.hpp"

namespace sametick::harness::test {

class RecordedGame : public testing::Test {
 protected:
  ~RecordedGame() override { sametick_recorder_close(recorder_); }

  // Writes to path_, unless it has a ring.
  void open(sametick_recorder_options options = {}) {
    options.struct_size = sizeof options;
    if (options.ring_bytes == 0) options.path = path_.c_str();
    recorder_ = sametick_recorder_open(&options);
    ASSERT_NE(recorder_, nullptr) << sametick_last_error();
    schema_ = sametick_recorder_schema(recorder_);
    value_ = sametick_declare_field(schema_, sametick_declare_component(schema_, "Unit", 0), "value",
                                    SAMETICK_U64, 1, 0);
    move_ = sametick_declare_input(schema_, "move", SAMETICK_I64, -9, 9);
  }

  // Its state does not compress, and depends on the input.
  static std::uint64_t value_at(Tick tick, std::uint64_t id, std::int64_t move = 0) {
    return chain(tick, id) + static_cast<std::uint64_t>(move);
  }

  sametick_status record(Tick tick, std::int64_t move = 0) {
    sametick_state* state = sametick_recorder_begin(recorder_, tick);
    sametick_recorder_input_int(recorder_, move_, 0, move);
    for (std::uint64_t id = 0; id < units_; ++id)
      sametick_put_uint(state, value_, id, value_at(tick, id, move));
    if (sametick_recorder_wants_save(recorder_) != 0) {
      for (const std::string& part : {std::string("save of "), std::to_string(tick)})
        sametick_recorder_write_save(recorder_, part.data(), part.size());
    }
    return sametick_recorder_end(recorder_, &digest_);
  }

  void record_through(Tick first, Tick last, std::int64_t move = 0) {
    for (Tick tick = first; tick <= last; ++tick)
      ASSERT_EQ(record(tick, move), SAMETICK_OK) << sametick_last_error();
  }

  sametick_status close() { return sametick_recorder_close(std::exchange(recorder_, nullptr)); }

  WholeTrace closed() {
    EXPECT_EQ(close(), SAMETICK_OK) << sametick_last_error();
    return whole();
  }

  WholeTrace dumped() {
    EXPECT_EQ(sametick_recorder_dump(recorder_, path_.c_str()), SAMETICK_OK) << sametick_last_error();
    return whole();
  }

  [[nodiscard]] WholeTrace whole() const {
    WholeTrace trace = read_whole_file(path_);
    EXPECT_EQ(trace.ending.kind, Ending::kComplete) << trace.ending.message;
    return trace;
  }

  [[nodiscard]] WholeTrace truncated() const {
    WholeTrace trace = read_whole_file(path_);
    EXPECT_EQ(trace.ending.kind, Ending::kTruncated);
    EXPECT_THAT(trace.ending.message, HasSubstr("its recorder loses a tick"));
    return trace;
  }

  static void expect_played(const WholeTrace& trace, const TickRecord& tick, std::int64_t move) {
    SCOPED_TRACE(testing::Message() << "tick " << tick.tick);
    ASSERT_TRUE(tick.state);
    EXPECT_EQ(find_row(trace.header.schema, *tick.state, 0, 1)->fields[0],
              items(value_at(tick.tick, 1, move)));
    EXPECT_EQ(tick.inputs.empty() ? 0 : std::get<std::int64_t>(tick.inputs[0].value), move);
  }

  static void expect_failure(sametick_status status, sametick_status expected, const std::string& cause) {
    EXPECT_EQ(status, expected);
    EXPECT_THAT(sametick_last_error(), HasSubstr(cause));
  }

  TempFolder folder_;
  std::string path_ = folder_.path() + "/match.trace";
  std::uint64_t units_ = 4;
  sametick_recorder* recorder_ = nullptr;
  sametick_schema* schema_ = nullptr;
  sametick_field value_ = -1;
  sametick_input move_ = -1;
  std::uint64_t digest_ = 0;
};

}  // namespace sametick::harness::test
