// The simulation's clock. It moves when it is read, and over sleeps and waits, but not with real time.
#pragma once

#include <cstdint>
#include <ctime>

#include "shim/state.hpp"

namespace sametick::harness::shim {

// Spans and times saturate at about 146 years, so that the sum of two cannot overflow.
std::int64_t to_ns(const timespec& time);
timespec to_timespec(std::int64_t ns);

// The system's own clock.
std::int64_t real_ns(clockid_t clock);
// One reading of the simulation's clock by `function`, which moves that clock.
// `caller`, a return address, helps to tell one loop that reads the clock from another.
std::int64_t read_clock(clockid_t clock, const char* function, const void* caller = nullptr);

// How long it is until the simulation's clock shows this deadline; 0 if it has.
std::int64_t time_until(clockid_t clock, const timespec& deadline);
// How long a sleep is really to take.
std::int64_t real_sleep_ns(std::int64_t asked_ns);
// Moves the simulation's clock on.
void pass_time(std::int64_t ns);
// Likewise after a wait that something else could have ended, and which took this long.
void end_wait(std::int64_t ns, bool has_timed_out);

// For a deadline whose clock is not given: the two show very different numbers.
clockid_t clock_of(const timespec& deadline);

// Real time that passed before this call no longer moves the clock.
void forget_real_time();
void begin_clock_tick();
void begin_clock_aside();

// Calls `wait` with the same deadline on the real clock. If it gives `timed_out`, the simulation's clock has
// reached the deadline too.
template <class Wait>
auto wait_until(clockid_t clock, const timespec* deadline, int timed_out, Wait wait) {
  if (!is_acting() || deadline == nullptr || deadline->tv_nsec < 0 || deadline->tv_nsec >= kNsPerSecond) {
    return wait(deadline);
  }
  const timespec real = to_timespec(real_ns(clock) + time_until(clock, *deadline));
  const auto result = wait(&real);
  end_wait(result == timed_out ? time_until(clock, *deadline) : 0, result == timed_out);
  return result;
}

}  // namespace sametick::harness::shim
