// Records ticks through the C++ wrapper, and reads them back.
#pragma once

#include <gmock/gmock.h>

#include <sametick/engine.hpp>

#include "base/files.hpp"
#include "state/state_diff.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness::test {

class Recording {
 public:
  [[nodiscard]] engine::Schema schema() const { return recorder_.schema(); }

  // Returns the tick's digest.
  template <class Show>
  std::uint64_t add(Show show) {
    show(recorder_.begin(ticks_++));
    std::uint64_t digest = 0;
    EXPECT_TRUE(recorder_.end(&digest)) << sametick_last_error();
    return digest;
  }

  // Returns why a tick is refused; or nothing.
  template <class Show>
  std::string refusal(Show show) {
    show(recorder_.begin(ticks_));
    return recorder_.end() ? "" : sametick_last_error();
  }

  // Records a tick with this save, and returns its bytes.
  template <class Save>
  static std::string saved(Save save) {
    Recording recording;
    recording.add([&](engine::State /*state*/) { save(recording.recorder_.writer()); });
    return recording.read()->next()->checkpoint.value().save;
  }

  // These two end the recording. Each field is as "Unit.position.x f32".
  std::vector<std::string> fields() {
    std::vector<std::string> all;
    const auto trace = read();
    for (const Component& component : trace->header().schema.components) {
      for (const Field& field : component.fields)
        all.push_back(field_path(component, field) + " " + field_type_name(field));
    }
    return all;
  }
  // Between the first two ticks.
  std::vector<FieldDifference> differences() {
    const auto trace = read();
    const Snapshot first = trace->next()->state.value();
    const Snapshot second = trace->next()->state.value();
    return diff_states({trace->header().schema, first}, {trace->header().schema, second}).first;
  }

 private:
  std::unique_ptr<TickSource> read() {
    EXPECT_TRUE(recorder_.close()) << sametick_last_error();
    return open_trace(path_);
  }

  TempFolder folder_;
  std::string path_ = folder_.path() + "/t.trace";
  engine::Recorder recorder_{{.path = path_.c_str()}};
  std::uint64_t ticks_ = 0;
};

}  // namespace sametick::harness::test
