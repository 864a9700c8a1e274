// Some libraries go round the C library's wrappers. libstdc++'s futures and semaphores wait this way.
#include <linux/futex.h>
#include <sys/syscall.h>

#include <cerrno>

#include "shim/clock.hpp"
#include "shim/entropy.hpp"

namespace sametick::harness::shim {
namespace {

// `call` takes the timeout to use.
template <class Call>
long wait_on_futex(long operation, const timespec* timeout, Call call) {
  long result = 0;
  const auto as_error = [&](const timespec* real) { return (result = call(real)) < 0 ? errno : 0; };
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if (command == FUTEX_WAIT_BITSET) {
    const clockid_t clock = (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    wait_until(clock, timeout, ETIMEDOUT, as_error);
  } else if (as_error(timeout) == ETIMEDOUT && command == FUTEX_WAIT) {
    pass_time(to_ns(*timeout));
  }
  return result;
}

}  // namespace

SHIM_HOOK(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
  const auto call = SHIM_NEXT(syscall);
  if (!is_acting()) return call(number, a, b, c, d, e, f);
  switch (number) {
    case SYS_futex:
      return wait_on_futex(b, reinterpret_cast<const timespec*>(d), [&](const timespec* timeout) {
        return call(number, a, b, c, reinterpret_cast<long>(timeout), e, f);
      });
    case SYS_clock_gettime:
      if (call(number, a, b, c, d, e, f) != 0) return -1;
      *reinterpret_cast<timespec*>(b) = to_timespec(read_clock(static_cast<clockid_t>(a), "clock_gettime"));
      return 0;
    case SYS_getrandom:
      draw_entropy(reinterpret_cast<void*>(a), static_cast<std::size_t>(b), "getrandom");
      return b;
    case SYS_getpid:
      return shown_process_id();
    case SYS_kill:
    case SYS_tgkill:
      return call(number, real_process_id(static_cast<pid_t>(a)), b, c, d, e, f);
    default:
      return call(number, a, b, c, d, e, f);
  }
}

}  // namespace sametick::harness::shim
