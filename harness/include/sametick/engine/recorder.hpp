// The flight recorder, for C++.
#pragma once

#include <sametick/sametick.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <sametick/engine/saves.hpp>
#include <sametick/engine/state.hpp>
#include <type_traits>

namespace sametick::engine {

// A sametick_recorder_options whose members may be left out without a warning.
struct RecorderOptions {
  std::size_t struct_size = 0;
  const char* simulation = nullptr;
  const char* path = nullptr;
  std::size_t ring_bytes = 0;
  std::uint64_t seed = 0;
  std::uint32_t tick_rate = 0;
  sametick_detail detail = SAMETICK_RECORD_STATE;
  std::uint32_t rollback_ticks = 0;
  const char* build = nullptr;
};

// The flight recorder. It never throws: a call that fails returns false, and sametick_last_error says why.
class Recorder {
 public:
  // Opens a recorder, filling in struct_size and, unless it is set, `build`. If that fails, the object
  // converts to false and every call on it fails.
  explicit Recorder(const RecorderOptions& options)
      : Recorder(sametick_recorder_options{0, options.simulation, options.path, options.ring_bytes,
                                           options.seed, options.tick_rate, options.detail,
                                           options.rollback_ticks, options.build}) {}
  explicit Recorder(std::same_as<sametick_recorder_options> auto options) {
    options.struct_size = sizeof options;
    if (options.build == nullptr) options.build = SAMETICK_BUILD;
    recorder_ = sametick_recorder_open(&options);
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  // Closes the recorder if it is open, and ignores any failure.
  ~Recorder() {
    if (recorder_ != nullptr) close();
  }
  explicit operator bool() const { return recorder_ != nullptr; }
  [[nodiscard]] sametick_recorder* get() const { return recorder_; }

  // Returns the schema, in which to declare components and inputs before the first tick.
  [[nodiscard]] Schema schema() const { return Schema(sametick_recorder_schema(recorder_)); }
  // Records a parameter of the match, for `replay`. Fails once the first tick has begun.
  bool param(const char* name, const char* value) {
    return sametick_recorder_param(recorder_, name, value) == SAMETICK_OK;
  }

  // Opens a tick, and returns the state into which to show it. If the tick cannot begin, as when one was left
  // out, every put fails and so does `end`.
  [[nodiscard]] State begin(std::uint64_t tick) { return State(sametick_recorder_begin(recorder_, tick)); }
  // Records one player's input. A tick must be open.
  template <class T>
  bool input(Input<T> declared, std::uint32_t player, std::type_identity_t<T> value) {
    if constexpr (std::is_same_v<T, double>) {
      return sametick_recorder_input_f64(recorder_, declared.get(), player, value) == SAMETICK_OK;
    } else if constexpr (std::is_same_v<T, detail::Bytes>) {
      return sametick_recorder_input_bytes(recorder_, declared.get(), player, value.data(), value.size()) ==
             SAMETICK_OK;
    } else {
      return sametick_recorder_input_int(recorder_, declared.get(), player, value) == SAMETICK_OK;
    }
  }
  // Whether a replay could start at the open tick: if (recorder.wants_save()) game.save(recorder.writer());
  [[nodiscard]] bool wants_save() const { return sametick_recorder_wants_save(recorder_) != 0; }
  // Returns a writer for the engine's own save of the open tick.
  [[nodiscard]] Writer writer() { return Writer(recorder_); }
  // Ends the open tick, and gives its digest. Fails if the tick was shown wrongly, in which case the digest
  // is arbitrary, or if it cannot be stored.
  bool end(std::uint64_t* digest = nullptr) {
    return sametick_recorder_end(recorder_, digest) == SAMETICK_OK;
  }

  // Says that ticks up to this one will not be rolled back. It is needed only with rollback_ticks. Fails if
  // they cannot be stored.
  bool confirm(std::uint64_t tick) { return sametick_recorder_confirm(recorder_, tick) == SAMETICK_OK; }
  // Replaces the file with the ring's ticks. Fails if there are none, the file cannot be written, or a tick
  // was lost.
  bool dump(const char* path) { return sametick_recorder_dump(recorder_, path) == SAMETICK_OK; }
  // Completes the trace, and returns whether all of it was written. Every later call fails.
  bool close() {
    const sametick_status status = sametick_recorder_close(recorder_);
    recorder_ = nullptr;
    return status == SAMETICK_OK;
  }

 private:
  sametick_recorder* recorder_ = nullptr;
};

}  // namespace sametick::engine
