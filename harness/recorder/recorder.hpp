#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "recorder/tick_ring.hpp"
#include "state/state_view.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness {

// Implements sametick_recorder; sametick.h says what each function does. It throws Misuse and IoError, and
// can still be used after either.
class Recorder {
 public:
  explicit Recorder(const sametick_recorder_options& options);

  [[nodiscard]] SchemaBuilder& schema() { return builder_; }
  void param(const std::string& name, const std::string& value);

  [[nodiscard]] StateView& begin(Tick tick);
  void input(std::int32_t input, std::uint32_t player, Literal value);
  [[nodiscard]] bool wants_save() const { return open_ && (open_->begins_segment || was_save_postponed()); }
  void write_save(std::string_view bytes);
  void postpone_save();
  // Sets `digest` before anything is written, unless the tick is lost.
  void end(std::optional<std::uint64_t>& digest);
  // Keeps the error of a failed C call, so that end() refuses the open tick. With no tick open, it counts as
  // a stray call.
  void remember_error(const std::string& message);
  // A call that belongs to no tick has failed, so every dump() and close() must say so.
  void remember_stray_call(const std::string& message);

  void confirm(Tick tick);
  void dump(const std::string& path);
  void close();

 private:
  struct HeldTick {
    TickRecord record;
    bool begins_segment = false;
    bool postpones_save = false;
  };
  struct StorageFault {
    std::string message;
    sametick_status status;
  };

  void fix_schema();
  void prepare_for_tick(Tick tick);
  [[nodiscard]] bool segment_is_due() const;
  // On the tick before the open one.
  [[nodiscard]] bool was_save_postponed() const {
    return unconfirmed_.empty() ? last_confirmed_postpones_save_ : unconfirmed_.back().postpones_save;
  }
  [[nodiscard]] TickRecord& open_tick();
  void store(const HeldTick& tick);
  void write(const HeldTick& tick);
  void throw_if_storage_failed();
  void throw_if_call_strayed() const;

  TraceHeader header_;
  std::size_t ring_budget_;
  std::size_t unconfirmed_max_;
  bool keeps_state_;
  SchemaBuilder builder_;
  std::optional<StateView> view_;

  std::optional<HeldTick> open_;
  std::deque<HeldTick> unconfirmed_;
  std::optional<Tick> last_confirmed_;
  bool last_confirmed_postpones_save_ = false;
  std::optional<Tick> last_begun_;
  std::optional<std::string> lost_tick_;  // Why a tick was not recorded, until one is.
  std::optional<std::string> stray_call_;

  std::optional<OutputFile> file_;
  std::optional<TraceWriter> writer_;
  std::optional<TickRing> ring_;
  std::optional<StorageFault> storage_fault_;  // Once this is set, nothing more is stored.
  std::optional<Tick> over_budget_;
};

}  // namespace sametick::harness
