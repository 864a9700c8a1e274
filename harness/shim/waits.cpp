// Sleeps and timed waits take the real time that they ask for, and move the simulation's clock by as much.
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <threads.h>

#include <cerrno>

#include "shim/clock.hpp"

namespace sametick::harness::shim {
namespace {

constexpr std::int64_t kNoTimeout = -1;

std::int64_t timeout_ns(int milliseconds) {
  return milliseconds < 0 ? kNoTimeout : milliseconds * 1'000'000LL;
}
std::int64_t timeout_ns(const timespec* span) { return span == nullptr ? kNoTimeout : to_ns(*span); }
std::int64_t timeout_ns(const timeval* span) {
  return span == nullptr ? kNoTimeout : to_ns({span->tv_sec, span->tv_usec * 1000});
}

// What ends such a wait early may be a timer, so the time that it really took passes too.
template <class Wait>
int wait_for_files(std::int64_t timeout, Wait wait) {
  if (!is_acting() || timeout == 0) return wait();
  const std::int64_t start = real_ns(CLOCK_MONOTONIC);
  const int ready = wait();
  const bool has_timed_out = ready == 0 && timeout != kNoTimeout;
  end_wait(has_timed_out ? timeout : real_ns(CLOCK_MONOTONIC) - start, has_timed_out);
  return ready;
}

// For the waits that return -1 and set errno.
template <class Wait>
int wait_until_or_fail(clockid_t clock, const timespec* deadline, Wait wait) {
  const auto as_error = [&wait](const timespec* real) { return wait(real) == 0 ? 0 : errno; };
  return wait_until(clock, deadline, ETIMEDOUT, as_error) == 0 ? 0 : -1;
}

// A timer that is set to a time of the simulation's clock.
template <class Set>
int set_timer(bool is_absolute, const itimerspec* wanted, Set set) {
  if (!is_acting() || !is_absolute || wanted == nullptr || to_ns(wanted->it_value) == 0) return set(wanted);
  const clockid_t clock = clock_of(wanted->it_value);
  const itimerspec real{wanted->it_interval,
                        to_timespec(real_ns(clock) + time_until(clock, wanted->it_value))};
  return set(&real);
}

}  // namespace

SHIM_HOOK(int, clock_nanosleep, clockid_t clock, int flags, const timespec* time, timespec* left) {
  const auto sleep = [&](const timespec* real) {
    return SHIM_NEXT(clock_nanosleep)(clock, flags, real, left);
  };
  if ((flags & TIMER_ABSTIME) != 0) return wait_until(clock, time, 0, sleep);
  if (!is_acting() || time == nullptr || time->tv_sec < 0 || time->tv_nsec >= kNsPerSecond)
    return sleep(time);
  const std::int64_t ns = real_sleep_ns(to_ns(*time));
  const timespec real = to_timespec(ns);
  const int error = sleep(&real);
  if (error == 0) pass_time(ns);
  if (error == EINTR && left != nullptr) pass_time(ns - to_ns(*left));
  return error;
}

SHIM_HOOK(int, nanosleep, const timespec* span, timespec* left) {
  const int error = hook_clock_nanosleep(CLOCK_REALTIME, 0, span, left);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

SHIM_HOOK(int, thrd_sleep, const timespec* span, timespec* left) {
  const int error = hook_clock_nanosleep(CLOCK_REALTIME, 0, span, left);
  return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

SHIM_HOOK(int, usleep, unsigned microseconds) {
  timespec span = to_timespec(microseconds * 1000LL);
  return hook_nanosleep(&span, &span);
}

SHIM_HOOK(unsigned, sleep, unsigned seconds) {
  timespec span{seconds, 0};
  return hook_nanosleep(&span, &span) == 0 ? 0 : static_cast<unsigned>(span.tv_sec);
}

SHIM_HOOK(int, poll, pollfd* files, nfds_t count, int timeout) {
  return wait_for_files(timeout_ns(timeout), [&] { return SHIM_NEXT(poll)(files, count, timeout); });
}

SHIM_HOOK(int, ppoll, pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* mask) {
  return wait_for_files(timeout_ns(timeout), [&] { return SHIM_NEXT(ppoll)(files, count, timeout, mask); });
}

SHIM_HOOK(int, __poll_chk, pollfd* files, nfds_t count, int timeout, std::size_t room) {
  return wait_for_files(timeout_ns(timeout),
                        [&] { return SHIM_NEXT(__poll_chk)(files, count, timeout, room); });
}

SHIM_HOOK(int, __ppoll_chk, pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* mask,
          std::size_t room) {
  return wait_for_files(timeout_ns(timeout),
                        [&] { return SHIM_NEXT(__ppoll_chk)(files, count, timeout, mask, room); });
}

SHIM_HOOK(int, select, int count, fd_set* in, fd_set* out, fd_set* odd, timeval* timeout) {
  return wait_for_files(timeout_ns(timeout), [&] { return SHIM_NEXT(select)(count, in, out, odd, timeout); });
}

SHIM_HOOK(int, pselect, int count, fd_set* in, fd_set* out, fd_set* odd, const timespec* timeout,
          const sigset_t* mask) {
  return wait_for_files(timeout_ns(timeout),
                        [&] { return SHIM_NEXT(pselect)(count, in, out, odd, timeout, mask); });
}

SHIM_HOOK(int, epoll_wait, int set, epoll_event* events, int count, int timeout) {
  return wait_for_files(timeout_ns(timeout),
                        [&] { return SHIM_NEXT(epoll_wait)(set, events, count, timeout); });
}

SHIM_HOOK(int, epoll_pwait, int set, epoll_event* events, int count, int timeout, const sigset_t* mask) {
  return wait_for_files(timeout_ns(timeout),
                        [&] { return SHIM_NEXT(epoll_pwait)(set, events, count, timeout, mask); });
}

SHIM_HOOK(int, timerfd_settime, int timer, int flags, const itimerspec* wanted, itimerspec* old) {
  return set_timer((flags & TFD_TIMER_ABSTIME) != 0, wanted, [&](const itimerspec* real) {
    return SHIM_NEXT(timerfd_settime)(timer, flags, real, old);
  });
}

SHIM_HOOK(int, sem_timedwait, sem_t* semaphore, const timespec* deadline) {
  return wait_until_or_fail(CLOCK_REALTIME, deadline,
                            [&](const timespec* real) { return SHIM_NEXT(sem_timedwait)(semaphore, real); });
}

SHIM_HOOK(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  return wait_until_or_fail(clock, deadline, [&](const timespec* real) {
    return SHIM_NEXT(sem_clockwait)(semaphore, clock, real);
  });
}

// The deadline is the last parameter, and `real` the last of the arguments.
#define SHIM_TIMED_WAIT(name, clock, timed_out, arguments, ...)                         \
  SHIM_HOOK(int, name, __VA_ARGS__, const timespec* deadline) {                         \
    return wait_until(clock, deadline, timed_out,                                       \
                      [&](const timespec* real) { return SHIM_NEXT(name) arguments; }); \
  }

SHIM_TIMED_WAIT(pthread_cond_timedwait, clock_of(*deadline), ETIMEDOUT, (condition, mutex, real),
                void* condition, void* mutex)
SHIM_TIMED_WAIT(pthread_cond_clockwait, clock, ETIMEDOUT, (condition, mutex, clock, real), void* condition,
                void* mutex, clockid_t clock)
SHIM_TIMED_WAIT(pthread_mutex_timedlock, CLOCK_REALTIME, ETIMEDOUT, (mutex, real), void* mutex)
SHIM_TIMED_WAIT(pthread_mutex_clocklock, clock, ETIMEDOUT, (mutex, clock, real), void* mutex, clockid_t clock)
SHIM_TIMED_WAIT(pthread_rwlock_timedrdlock, CLOCK_REALTIME, ETIMEDOUT, (lock, real), void* lock)
SHIM_TIMED_WAIT(pthread_rwlock_timedwrlock, CLOCK_REALTIME, ETIMEDOUT, (lock, real), void* lock)
SHIM_TIMED_WAIT(pthread_rwlock_clockrdlock, clock, ETIMEDOUT, (lock, clock, real), void* lock,
                clockid_t clock)
SHIM_TIMED_WAIT(pthread_rwlock_clockwrlock, clock, ETIMEDOUT, (lock, clock, real), void* lock,
                clockid_t clock)
SHIM_TIMED_WAIT(pthread_timedjoin_np, CLOCK_REALTIME, ETIMEDOUT, (thread, result, real), pthread_t thread,
                void** result)
SHIM_TIMED_WAIT(pthread_clockjoin_np, clock, ETIMEDOUT, (thread, result, clock, real), pthread_t thread,
                void** result, clockid_t clock)
SHIM_TIMED_WAIT(cnd_timedwait, CLOCK_REALTIME, thrd_timedout, (condition, mutex, real), void* condition,
                void* mutex)
SHIM_TIMED_WAIT(mtx_timedlock, CLOCK_REALTIME, thrd_timedout, (mutex, real), void* mutex)

}  // namespace sametick::harness::shim
