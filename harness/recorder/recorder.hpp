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

// What stands behind sametick_recorder, whose functions in sametick.h say what these do.
// Throws Misuse and IoError, and can be used after either.
class Recorder {
 public:
  explicit Recorder(const sametick_recorder_options& options);

  [[nodiscard]] SchemaBuilder& schema() { return builder_; }
  void param(const std::string& name, const std::string& value);

  [[nodiscard]] StateView& begin(Tick tick);
  void input(std::int32_t input, std::uint32_t player, Literal value);
  [[nodiscard]] bool wants_save() const { return open_ && open_->begins_segment; }
  void write_save(std::string_view bytes);
  // Sets `digest` before anything is written, unless the tick is lost.
  void end(std::optional<std::uint64_t>& digest);
  // For the C API, which cannot throw: the open tick is wrong, so end() must refuse it.
  // With no tick open, it was a stray call.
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
  };
  struct StorageFault {
    std::string message;
    sametick_status status;
  };

  void fix_schema();
  void make_way_for(Tick tick);
  [[nodiscard]] bool segment_is_due() const;
  [[nodiscard]] TickRecord& open_tick();
  void store(const HeldTick& tick);
  void write(const HeldTick& tick);
  void report_storage();
  void report_stray_call() const;

  TraceHeader header_;
  std::size_t ring_budget_;
  std::size_t unconfirmed_max_;
  bool keeps_state_;
  SchemaBuilder builder_;
  std::optional<StateView> view_;

  std::optional<HeldTick> open_;
  std::deque<HeldTick> unconfirmed_;
  std::optional<Tick> last_confirmed_;
  std::optional<Tick> last_begun_;
  std::optional<std::string> lost_tick_;  // Why a tick was not recorded, until one is.
  std::optional<std::string> stray_call_;

  std::optional<OutputFile> file_;
  std::optional<TraceWriter> writer_;
  std::optional<TickRing> ring_;
  std::optional<StorageFault> broken_;  // For good: nothing more is stored.
  std::optional<Tick> over_budget_;
};

}  // namespace sametick::harness
