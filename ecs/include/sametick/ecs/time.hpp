#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

namespace sametick {

// Simulated time, in whole units that milliseconds and the usual frame rates all divide. `250ms` converts to
// it.
using Duration = std::chrono::duration<std::int64_t, std::ratio<1, 705'600'000>>;

// These two return so many seconds, or the period of so many hertz, rounded once to the nearest unit. They
// throw WorldError if that is not a number, or is more than 200 years.
[[nodiscard]] Duration seconds(double count);
[[nodiscard]] Duration hertz(double rate);

// Time as the running system's group sees it.
struct Time {
  float dt = 0;            // `delta` in seconds.
  float fraction = 0;      // How far the frame is into the next tick, to interpolate with. 0 during a tick.
  Duration delta{};        // Since the group last ran. 0 while paused.
  Duration elapsed{};      // Up to the end of this step.
  std::uint64_t tick = 0;  // The tick being run, from 1; between ticks, the last one.
};

struct CatchUp {
  std::uint32_t steps_max = 0;  // In one run of the parent group; 0 is no limit.
  bool drop_backlog = false;    // Forget the whole steps that the limit leaves undone.
};

namespace detail {

struct Pacing {
  using Custom = std::function<std::optional<Duration>(Duration& backlog, std::uint32_t steps_taken)>;
  enum class Mode : std::uint8_t { WithParent, Fixed, OneStep, Variable, Every, Custom };

  Mode mode = Mode::WithParent;
  Duration step{};
  CatchUp catch_up{};
  std::uint32_t runs = 1;
  Custom next_step{};
};

// Refuses a step that time could not advance by.
Duration checked_step(Duration step);

}  // namespace detail

// How often a group runs for each run of its parent. Inside FixedStep the parent's time comes in ticks, so
// every rate is deterministic there. A step or an interval must be positive and at most 200 years, or
// WorldError is thrown.
class Rate {
 public:
  // Takes as many steps as fit in the time that has passed, which may be none. `catch_up` can limit them.
  [[nodiscard]] static Rate fixed(Duration step, CatchUp catch_up = {});
  // Takes exactly one step, however much time has passed.
  [[nodiscard]] static Rate one_step(Duration step);
  // Waits until at least `interval` has passed, and then takes one step that covers all of it.
  [[nodiscard]] static Rate variable(Duration interval);
  // Takes one step on every n-th run of the parent. Throws WorldError if `runs` is 0.
  [[nodiscard]] static Rate every(std::uint32_t runs);
  // Asks a function for each step. It is given the time not yet spent, and the steps taken in this run of the
  // parent. It subtracts what it spends from that time, and returns the next step's length, or nothing to
  // stop. An empty function throws WorldError here, and a negative step or backlog throws it when the group
  // runs.
  [[nodiscard]] static Rate custom(
      std::function<std::optional<Duration>(Duration& backlog, std::uint32_t steps_taken)> next_step);

 private:
  friend class GroupBuilder;
  explicit Rate(detail::Pacing pacing) : pacing_(std::move(pacing)) {}

  detail::Pacing pacing_;
};

}  // namespace sametick
