#pragma once

#include "node.hpp"
#include "own_types.hpp"

namespace sametick::detail {

// Where the frames have got to. None of this is state, because it depends on how frames fall.
struct FrameClock {
  double time_scale = 1;
  Duration clamp{kTimeMax};
  bool paused = false;  // Whether the world was paused as this frame began.
  Duration delta{};     // This frame's length after the clamp and the scale, even while paused.
  Time time{};
  std::int64_t backlog = 0;  // Time that has passed, and that no tick has used yet.
  std::uint64_t count = 0;
  std::uint64_t simulation_runs = 0;  // How often Simulation has come to FixedStep.
};

// A world's time: that of its ticks, which is state and lies in a table, and that of its frames.
class WorldClock {
 public:
  WorldClock(Storage& storage, const WorldOptions& options);

  [[nodiscard]] const Clock& state() const { return read_own<Clock>(table_); }
  [[nodiscard]] Clock& edit_state() { return write_own<Clock>(table_); }
  [[nodiscard]] const Table& table() const { return table_; }

  void begin_frame(Duration delta);
  // Advances by `delta`, or else by the fixed step. No time passes in a paused tick.
  Time begin_tick(std::optional<Duration> delta);
  // Sets `tick` and `fraction`. A frame's ticks run in the middle of it, so these change between its systems.
  [[nodiscard]] Time with_tick_progress(Time time) const;
  // For code outside any system.
  [[nodiscard]] Time last_tick_time() const;

  FrameClock frame;

 private:
  Table& table_;
};

[[nodiscard]] Time time_of(Duration delta, std::int64_t elapsed, std::uint64_t tick);
// Fails if the sum is past kTimeMax.
[[nodiscard]] std::int64_t add_time(std::int64_t time, Duration delta);

}  // namespace sametick::detail
