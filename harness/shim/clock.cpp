// There are two timelines, the baseline's and the varied one, and each reading moves both. That lets a run
// vary the clock for some calls only. All threads share them, so time never goes back from one thread to the
// next.
//
// The price is that a runtime's background threads move the clock at moments of their own, so a game that
// depends on the clock differs from run to run. The tool then tries again with Settings::still_clock. Each
// thread then has a baseline of its own, which moves only as far as that thread needs to get on: over its
// sleeps, and once it plainly waits for time to pass.
#include "shim/clock.hpp"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

constexpr std::int64_t kMillisecondNs = 1'000'000;
constexpr std::int64_t kSpanNsMax = INT64_MAX / 2;
constexpr std::int64_t kPinnedUptimeNs = 100'000 * kNsPerSecond;
constexpr std::int64_t kPinnedCpuNs = 10 * kNsPerSecond;

// A wait that the shim does not know would never see its deadline come. So in a tick that has taken this
// long, the clock follows real time too.
constexpr std::int64_t kLongTickNs = 3 * kNsPerSecond;
// A loop may take its deadline from one timeline and wait for it on the other. After so many readings in one
// tick, or a sleep this long, all calls get the varied time until the next tick.
constexpr std::uint64_t kMixedReadingsMax = 50'000;
constexpr std::int64_t kMixedSleepNsMax = 50 * kMillisecondNs;

// A thread that reads the clock from one place again and again may be waiting for another thread, and will
// give up after some time. So from this many readings in a tick, such a loop gets the baseline's speed.
constexpr std::uint64_t kSpinReadings = 16;
// And as the baseline's readings take longer than real ones, it is held back to real time after each so many.
constexpr std::uint64_t kPacedReadings = 1000;

// A still clock takes a thread to be waiting for time to pass after so many readings in a tick, or once its
// waits have timed out for so long in a row. Fewer come from contention for a runtime's locks.
constexpr std::uint64_t kStillReadings = 10'000;
constexpr std::int64_t kStillTimeoutsNs = 250 * kMillisecondNs;

struct StillClock {
  std::int64_t elapsed = 0;
  std::uint64_t tick_begun = 0;
  std::uint64_t readings = 0;  // In that tick.
  std::int64_t timed_out_ns = 0;

  void count_reading() {
    if (std::exchange(tick_begun, process.ticks_begun) != process.ticks_begun) readings = 0;
    if (++readings > kStillReadings) elapsed += kReadingNs;
  }
};
constinit thread_local StillClock own_clock;

struct Loop {
  std::uintptr_t place = 0;
  std::uint64_t tick_begun = 0;
  std::uint64_t readings = 0;
  std::int64_t paced_at = 0;
};
constinit thread_local Loop loops[32];

std::atomic<std::int64_t> pinned_elapsed = 0;
std::atomic<std::int64_t> varied_elapsed = 0;
std::atomic<std::uint64_t> readings = 0;
std::atomic<std::int64_t> follows_real_time_from = 0;  // 0 until the tick's first reading.
constinit thread_local std::int64_t aside_elapsed = 0;

// Each thread has its own count, or a busy one in the background would end the mixing for the others.
std::uint64_t& readings_this_tick() {
  static constinit thread_local std::uint64_t count = 0;
  static constinit thread_local std::uint64_t tick_begun = 0;
  if (std::exchange(tick_begun, process.ticks_begun) != process.ticks_begun) count = 0;
  return count;
}

// Whether only some call sites get the varied time, and the others the baseline's.
bool is_mixed() { return process.sites.only_count > 0 && readings_this_tick() < kMixedReadingsMax; }

// The offset moves the date by years, but the other clocks only as far as they could really be.
std::int64_t clock_start(clockid_t clock, std::int64_t offset) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
      return kPinnedDateSeconds * kNsPerSecond + offset;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
      return kPinnedUptimeNs + offset % kPinnedUptimeNs;
    default:
      return kPinnedCpuNs + offset % kPinnedCpuNs;
  }
}

std::int64_t shown_ns(clockid_t clock, bool is_varied) {
  const std::int64_t elapsed =
      (is_varied ? varied_elapsed : pinned_elapsed) + own_clock.elapsed + (is_aside() ? aside_elapsed : 0);
  return clock_start(clock, is_varied ? static_cast<std::int64_t>(settings.clock_offset_ns) : 0) + elapsed;
}

// A fast clock also stalls now and then, as if the process had lost the processor.
std::int64_t varied_reading_ns(std::uint64_t reading) {
  if (settings.clock_rate <= 1) return kReadingNs;
  const std::uint64_t chance = scramble(reading);
  const std::int64_t stall = settings.clock_rate < kStallingClockRate ? 0
                             : chance % 128 == 0                      ? 300 * kMillisecondNs
                             : chance % 16 == 0                       ? 40 * kMillisecondNs
                                                                      : 0;
  const std::int64_t step = kReadingNs * settings.clock_rate;
  return step + static_cast<std::int64_t>(chance >> 32) % step + stall;
}

// A tick's places beyond the last share that one.
Loop& loop_at(std::uintptr_t place) {
  for (Loop& loop : loops) {
    if (loop.place == 0 || loop.tick_begun != process.ticks_begun) loop = {place, process.ticks_begun};
    if (loop.place == place) return loop;
  }
  return loops[std::size(loops) - 1];
}

// Returns whether this reading is part of a wait for another thread.
bool pace_if_spinning(const void* caller) {
  if (process.threads_started == 0) return false;
  Loop& loop = loop_at(reinterpret_cast<std::uintptr_t>(caller) + stack_pointer());
  if (loop.readings++ % kPacedReadings == 0) {
    const Unhooked unhooked;
    const int error = errno;
    const timespec due = to_timespec(loop.paced_at + static_cast<std::int64_t>(kPacedReadings) * kReadingNs);
    if (loop.paced_at != 0) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, nullptr);
    loop.paced_at = real_ns(CLOCK_MONOTONIC);
    errno = error;
  }
  return loop.readings > kSpinReadings;
}

void follow_real_time_in_long_tick() {
  const std::int64_t now = real_ns(CLOCK_MONOTONIC);
  std::int64_t from = follows_real_time_from;
  if (from == 0) {
    follows_real_time_from = now + kLongTickNs;
  } else if (now > from && follows_real_time_from.compare_exchange_strong(from, now)) {
    pass_time(now - from);
  }
}

timeval to_timeval(std::int64_t ns) { return {ns / kNsPerSecond, ns % kNsPerSecond / 1000}; }

}  // namespace

std::int64_t to_ns(const timespec& time) {
  if (time.tv_sec >= kSpanNsMax / kNsPerSecond) return kSpanNsMax;
  return time.tv_sec < 0 ? 0 : time.tv_sec * kNsPerSecond + time.tv_nsec;
}

timespec to_timespec(std::int64_t ns) { return {ns / kNsPerSecond, ns % kNsPerSecond}; }

std::int64_t read_clock(clockid_t clock, const char* function, const void* caller) {
  const bool is_chosen = note_call(Source::kClock, function);
  if (!settings.still_clock) follow_real_time_in_long_tick();
  if (is_aside()) {
    aside_elapsed += kReadingNs * std::max(settings.clock_rate, 1U);
  } else {
    ++readings_this_tick();
    varied_elapsed += pace_if_spinning(caller) ? 0 : varied_reading_ns(++readings) - kReadingNs;
    settings.still_clock ? own_clock.count_reading() : pass_time(kReadingNs);
  }
  return shown_ns(clock, is_chosen || !is_mixed());
}

std::int64_t time_until(clockid_t clock, const timespec& deadline) {
  const std::int64_t left = to_ns(deadline) - shown_ns(clock, true);
  if (left > 0 || !is_mixed()) return std::max<std::int64_t>(left, 0);
  return std::clamp<std::int64_t>(to_ns(deadline) - shown_ns(clock, false), 0, kMixedSleepNsMax);
}

std::int64_t real_sleep_ns(std::int64_t asked_ns) {
  if (!is_mixed() || asked_ns <= kMixedSleepNsMax) return asked_ns;
  readings_this_tick() = kMixedReadingsMax;
  return kMixedSleepNsMax;
}

void pass_time(std::int64_t ns) {
  if (is_aside()) {
    aside_elapsed += ns;
  } else if (settings.still_clock) {
    own_clock.elapsed += ns;
  } else {
    pinned_elapsed += ns;
    varied_elapsed += ns;
  }
}

void end_wait(std::int64_t ns, bool has_timed_out) {
  if (settings.still_clock && !is_aside()) {
    own_clock.timed_out_ns = has_timed_out ? std::min(own_clock.timed_out_ns + ns, kStillTimeoutsNs) : 0;
    if (own_clock.timed_out_ns < kStillTimeoutsNs) return;
  }
  pass_time(ns);
}

clockid_t clock_of(const timespec& deadline) {
  return deadline.tv_sec > kPinnedDateSeconds / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

void begin_clock_tick() {
  // The threads of a runtime have moved the shared clock since the process started, each time by another
  // span.
  constexpr std::int64_t kStillStartNs = 100 * kNsPerSecond;
  if (settings.still_clock && pinned_elapsed < kStillStartNs) varied_elapsed = pinned_elapsed = kStillStartNs;
  if (process.tick > 0) varied_elapsed += static_cast<std::int64_t>(settings.tick_ns);
  forget_real_time();
}

void forget_real_time() { follows_real_time_from = 0; }

void begin_clock_aside() { aside_elapsed = 0; }

// The hooks that games call most fill the stack behind them, where they have left the real time.
SHIM_HOOK(int, clock_gettime, clockid_t clock, timespec* time) {
  const int status = SHIM_NEXT(clock_gettime)(clock, time);
  if (status == 0 && is_acting())
    *time = to_timespec(read_clock(clock, "clock_gettime", __builtin_return_address(0)));
  return fill_stack(kShortCallBytes, status);
}

std::int64_t real_ns(clockid_t clock) {
  timespec time{};
  SHIM_NEXT(clock_gettime)(clock, &time);
  return to_ns(time);
}

SHIM_HOOK(int, gettimeofday, timeval* time, void* zone) {
  const int status = SHIM_NEXT(gettimeofday)(time, zone);
  if (time != nullptr && is_acting())
    *time = to_timeval(read_clock(CLOCK_REALTIME, "gettimeofday", __builtin_return_address(0)));
  return fill_stack(kShortCallBytes, status);
}

SHIM_HOOK(time_t, time, time_t* out) {
  if (!is_acting()) return SHIM_NEXT(time)(out);
  const time_t seconds = read_clock(CLOCK_REALTIME, "time", __builtin_return_address(0)) / kNsPerSecond;
  if (out != nullptr) *out = seconds;
  return fill_stack(kShortCallBytes, seconds);
}

SHIM_HOOK(int, timespec_get, timespec* time, int base) {
  const int status = SHIM_NEXT(timespec_get)(time, base);
  if (status == TIME_UTC && is_acting()) *time = to_timespec(read_clock(CLOCK_REALTIME, "timespec_get"));
  return status;
}

// The start of struct timeb, whose header warns whoever includes it.
struct MillisecondTime {
  time_t seconds;
  unsigned short milliseconds;
};

SHIM_HOOK(int, ftime, MillisecondTime* time) {
  const int status = SHIM_NEXT(ftime)(time);
  if (!is_acting()) return status;
  const timespec now = to_timespec(read_clock(CLOCK_REALTIME, "ftime"));
  time->seconds = now.tv_sec;
  time->milliseconds = static_cast<unsigned short>(now.tv_nsec / kMillisecondNs);
  return status;
}

SHIM_HOOK(clock_t, clock) {
  if (!is_acting()) return SHIM_NEXT(clock)();
  return read_clock(CLOCK_PROCESS_CPUTIME_ID, "clock") / (kNsPerSecond / CLOCKS_PER_SEC);
}

SHIM_HOOK(clock_t, times, tms* spent) {
  if (!is_acting()) return SHIM_NEXT(times)(spent);
  const std::int64_t jiffy_ns = kNsPerSecond / sysconf(_SC_CLK_TCK);
  if (spent != nullptr) *spent = {.tms_utime = read_clock(CLOCK_PROCESS_CPUTIME_ID, "times") / jiffy_ns};
  return read_clock(CLOCK_MONOTONIC, "times") / jiffy_ns;
}

SHIM_HOOK(int, getrusage, int who, rusage* spent) {
  const int status = SHIM_NEXT(getrusage)(who, spent);
  if (status != 0 || !is_acting()) return status;
  spent->ru_utime = to_timeval(read_clock(CLOCK_PROCESS_CPUTIME_ID, "getrusage"));
  spent->ru_stime = {};
  return status;
}

}  // namespace sametick::harness::shim
