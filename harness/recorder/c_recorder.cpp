#include "recorder/recorder.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>

#include "base/error.hpp"
#include "base/growable.hpp"
#include "recorder/guard.hpp"
#include "state/hash.hpp"

namespace {

using sametick::harness::guarded;
using sametick::harness::guarded_for;
using sametick::harness::Recorder;
using sametick::harness::required;

Recorder* recorder_from_handle(sametick_recorder* handle) { return reinterpret_cast<Recorder*>(handle); }

// A game may check only its last call, so the calls on a recorder that failed to open say why it did.
thread_local char why_not_open[512];

Recorder& require_open(Recorder* recorder) {
  if (recorder == nullptr && why_not_open[0] != '\0')
    throw sametick::harness::Misuse(std::string("the recorder is NULL, as it failed to open: ") +
                                    why_not_open);
  return *required(recorder, "the recorder");
}

template <class F>
sametick_status with_recorder(sametick_recorder* handle, F call) noexcept {
  return guarded([&] { call(require_open(recorder_from_handle(handle))); });
}

// For a call whose failure leaves the tick incomplete.
template <class F>
sametick_status within_tick(sametick_recorder* handle, F call) noexcept {
  Recorder* recorder = recorder_from_handle(handle);
  return guarded_for(recorder, [&] { call(require_open(recorder)); });
}

std::string_view given_bytes(const void* data, size_t size) {
  return {static_cast<const char*>(size == 0 ? data : required(data, "the data")), size};
}

// Two peers that make the same mistake must not seem to agree.
uint64_t unmatched_digest() noexcept {
  using sametick::harness::chain;
  static std::atomic<uint64_t> calls = 0;
  const auto now = static_cast<uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
  return chain(chain(reinterpret_cast<uintptr_t>(&calls), now), ++calls);
}

}  // namespace

sametick_recorder* sametick_recorder_open(const sametick_recorder_options* options) {
  Recorder* recorder = nullptr;
  guarded([&] {
    recorder = new Recorder(sametick::harness::read_growable(options, "sametick_recorder_options"));
  });
  std::snprintf(why_not_open, sizeof why_not_open, "%s", recorder == nullptr ? sametick_last_error() : "");
  return reinterpret_cast<sametick_recorder*>(recorder);
}

sametick_schema* sametick_recorder_schema(sametick_recorder* recorder) {
  sametick_schema* schema = nullptr;
  with_recorder(recorder,
                [&](Recorder& self) { schema = reinterpret_cast<sametick_schema*>(&self.schema()); });
  return schema;
}

sametick_status sametick_recorder_param(sametick_recorder* recorder, const char* name, const char* value) {
  const sametick_status status = with_recorder(recorder, [&](Recorder& self) {
    self.param(required(name, "the name"), required(value, "the value"));
  });
  if (status != SAMETICK_OK)
    with_recorder(recorder, [](Recorder& self) { self.remember_stray_call(sametick_last_error()); });
  return status;
}

sametick_state* sametick_recorder_begin(sametick_recorder* recorder, uint64_t tick) {
  sametick_state* state = nullptr;
  with_recorder(recorder, [&](Recorder& self) { state = self.begin(tick).handle(); });
  return state;
}

sametick_status sametick_recorder_input_int(sametick_recorder* recorder, sametick_input input,
                                            uint32_t player, int64_t value) {
  return within_tick(recorder, [&](Recorder& self) { self.input(input, player, value); });
}

sametick_status sametick_recorder_input_f64(sametick_recorder* recorder, sametick_input input,
                                            uint32_t player, double value) {
  return within_tick(recorder, [&](Recorder& self) { self.input(input, player, value); });
}

sametick_status sametick_recorder_input_bytes(sametick_recorder* recorder, sametick_input input,
                                              uint32_t player, const void* data, size_t size) {
  return within_tick(
      recorder, [&](Recorder& self) { self.input(input, player, std::string(given_bytes(data, size))); });
}

int sametick_recorder_wants_save(const sametick_recorder* recorder) {
  return recorder != nullptr && reinterpret_cast<const Recorder*>(recorder)->wants_save() ? 1 : 0;
}

sametick_status sametick_recorder_write_save(sametick_recorder* recorder, const void* data, size_t size) {
  return within_tick(recorder, [&](Recorder& self) { self.write_save(given_bytes(data, size)); });
}

sametick_status sametick_recorder_postpone_save(sametick_recorder* recorder) {
  return within_tick(recorder, [](Recorder& self) { self.postpone_save(); });
}

sametick_status sametick_recorder_end(sametick_recorder* recorder, uint64_t* digest) {
  std::optional<uint64_t> result;
  const sametick_status status = with_recorder(recorder, [&](Recorder& self) { self.end(result); });
  if (digest != nullptr) *digest = result ? *result : unmatched_digest();
  return status;
}

sametick_status sametick_recorder_confirm(sametick_recorder* recorder, uint64_t tick) {
  return with_recorder(recorder, [&](Recorder& self) { self.confirm(tick); });
}

sametick_status sametick_recorder_dump(sametick_recorder* recorder, const char* path) {
  return with_recorder(recorder, [&](Recorder& self) { self.dump(required(path, "the path")); });
}

sametick_status sametick_recorder_close(sametick_recorder* recorder) {
  const std::unique_ptr<Recorder> owner(recorder_from_handle(recorder));
  return with_recorder(recorder, [](Recorder& self) { self.close(); });
}
