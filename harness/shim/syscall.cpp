// Some libraries bypass the C library's wrappers. libstdc++'s futures and semaphores wait this way.
#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include <cerrno>

#include "shim/clock.hpp"
#include "shim/entropy.hpp"
#include "shim/process_id.hpp"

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
  } else if (const int error = as_error(timeout); command == FUTEX_WAIT && timeout != nullptr) {
    end_wait(error == ETIMEDOUT ? to_ns(*timeout) : 0, error == ETIMEDOUT);
  }
  return result;
}

long real_id(long id) { return real_process_id(static_cast<pid_t>(id)); }

// These are translated on every thread, and in a process that the simulation forked.
void make_ids_real(long number, long& first, long& second) {
  switch (number) {
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
    case SYS_setpgid:
    case SYS_kcmp:
      second = real_id(second);
      [[fallthrough]];
    case SYS_kill:
    case SYS_tkill:
    case SYS_rt_sigqueueinfo:
    case SYS_getpgid:
    case SYS_getsid:
    case SYS_sched_getparam:
    case SYS_sched_setparam:
    case SYS_sched_getscheduler:
    case SYS_sched_setscheduler:
    case SYS_sched_getattr:
    case SYS_sched_setattr:
    case SYS_sched_getaffinity:
    case SYS_sched_setaffinity:
    case SYS_sched_rr_get_interval:
    case SYS_prlimit64:
    case SYS_pidfd_open:
    case SYS_process_vm_readv:
    case SYS_process_vm_writev:
    case SYS_get_robust_list:
    case SYS_move_pages:
    case SYS_migrate_pages:
      first = real_id(first);
      break;
    case SYS_getpriority:
    case SYS_setpriority:
    case SYS_ioprio_get:
    case SYS_ioprio_set:
    case SYS_perf_event_open:
    case SYS_ptrace:
      second = real_id(second);
      break;
    default:
      break;
  }
}

// Runtimes make the newer of these directly, as old C libraries have no function for them.
bool takes_folder_and_name(long number) {
  return number == SYS_statx || number == SYS_renameat2 || number == SYS_openat || number == SYS_newfstatat ||
         number == SYS_faccessat || number == SYS_mkdirat || number == SYS_unlinkat ||
         number == SYS_readlinkat;
}

}  // namespace

SHIM_HOOK(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
  const auto call = SHIM_NEXT(syscall);
  make_ids_real(number, a, b);
  if (takes_folder_and_name(number)) {
    const RealName name(reinterpret_cast<const char*>(b));
    const RealName new_name(number == SYS_renameat2 ? reinterpret_cast<const char*>(d) : nullptr);
    if (number == SYS_renameat2) d = reinterpret_cast<long>(new_name.get());
    return call(number, a, reinterpret_cast<long>(name.get()), c, d, e, f);
  }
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
    case SYS_gettimeofday:
      return gettimeofday(reinterpret_cast<timeval*>(a), reinterpret_cast<void*>(b));
    case SYS_getrandom:
      draw_entropy(reinterpret_cast<void*>(a), static_cast<std::size_t>(b), "getrandom");
      return b;
    case SYS_getpid:
      return shown_process_id();
    case SYS_gettid:
      return shown_thread_id(static_cast<pid_t>(call(number, a, b, c, d, e, f)));
    default:
      return call(number, a, b, c, d, e, f);
  }
}

}  // namespace sametick::harness::shim
