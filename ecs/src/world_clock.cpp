#include "world_clock.hpp"

#include <algorithm>
#include <cmath>

#include "fail.hpp"

namespace sametick::detail {

Time time_of(Duration delta, std::int64_t elapsed, std::uint64_t tick) {
  const double in_seconds = static_cast<double>(delta.count()) / static_cast<double>(Duration::period::den);
  return {.dt = static_cast<float>(in_seconds), .delta = delta, .elapsed = Duration(elapsed), .tick = tick};
}

std::int64_t add_time(std::int64_t time, Duration delta) {
  if (delta.count() > kTimeMax - time) fail({"simulated time has passed its limit of 200 years"});
  return time + delta.count();
}

WorldClock::WorldClock(Storage& storage, const WorldOptions& options)
    : table_(storage.own_table(type_of<Clock, Kind::Singleton>(), "World/Clock")) {
  edit_state().seed = options.seed;
  edit_state().step = checked_step(options.step).count();
}

void WorldClock::begin_frame(Duration delta) {
  ++frame.count;
  frame.delta = std::min(delta, frame.clamp);
  if (frame.time_scale != 1) {
    const double scaled = static_cast<double>(frame.delta.count()) * frame.time_scale;
    frame.delta = Duration(std::llround(std::min(scaled, static_cast<double>(kTimeMax))));
  }
  frame.paused = state().paused;
  const Duration passed = frame.paused ? Duration::zero() : frame.delta;
  frame.time = time_of(passed, add_time(frame.time.elapsed.count(), passed), 0);
}

Time WorldClock::begin_tick(std::optional<Duration> delta) {
  Clock& now = edit_state();
  const Duration passed = now.paused ? Duration::zero() : delta.value_or(Duration(now.step));
  now.elapsed = add_time(now.elapsed, passed);
  return time_of(passed, now.elapsed, ++now.tick);
}

Time WorldClock::with_tick_progress(Time time) const {
  time.tick = state().tick;
  time.fraction = static_cast<float>(
      std::min(1.0, static_cast<double>(frame.backlog) / static_cast<double>(state().step)));
  return time;
}

Time WorldClock::last_tick_time() const {
  return with_tick_progress(time_of(Duration(state().paused ? 0 : state().step), state().elapsed, 0));
}

}  // namespace sametick::detail
