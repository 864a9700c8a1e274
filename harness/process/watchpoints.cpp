#include "process/watchpoints.hpp"

#if defined(__linux__) && defined(__x86_64__)
#include <linux/perf_event.h>
#endif

// That version of the structure brought `sigtrap`. Other CPUs trap before the access, and would never get
// past.
#ifdef PERF_ATTR_SIZE_VER7

#include <linux/hw_breakpoint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace sametick::harness {
namespace {

int watch_events[4];
std::size_t watch_count;
void (*watch_handler)(std::uint64_t);
char handler_stack[1 << 20];

int open_watch_event(MemoryRange range, WatchFor accesses) {
  perf_event_attr event{};
  event.type = PERF_TYPE_BREAKPOINT;
  event.size = sizeof event;
  event.bp_type = accesses == WatchFor::kWrites ? HW_BREAKPOINT_W : HW_BREAKPOINT_RW;
  event.bp_addr = range.address;
  event.bp_len =
      std::min(std::bit_floor(range.size), std::uint64_t{1} << std::countr_zero(range.address | 8));
  event.sample_period = 1;
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  event.sigtrap = 1;
  event.remove_on_exec = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

}  // namespace

std::string start_watching(const std::vector<MemoryRange>& ranges, WatchFor accesses,
                           void (*on_hit)(std::uint64_t)) {
  if (ranges.empty()) return {};
  watch_handler = on_hit;
  struct sigaction action{};
  action.sa_sigaction = [](int /*signal*/, siginfo_t* info, void* /*context*/) {
    const int error = errno;
    watch_handler(reinterpret_cast<std::uintptr_t>(info->si_addr));
    errno = error;
  };
  action.sa_flags = SA_ONSTACK | SA_RESTART | SA_SIGINFO;
  const stack_t stack{.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  sigaction(SIGTRAP, &action, nullptr);
  for (const MemoryRange& range : ranges) {
    const int event = watch_count < std::size(watch_events) ? open_watch_event(range, accesses) : -1;
    if (event >= 0) watch_events[watch_count++] = event;
  }
  return watch_count > 0 ? "" : std::string("perf_event_open: ") + std::strerror(errno);
}

void stop_watching() {
  while (watch_count > 0) close(watch_events[--watch_count]);
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

std::string start_watching(const std::vector<MemoryRange>& ranges, WatchFor, void (*)(std::uint64_t)) {
  return ranges.empty() ? "" : "they need Linux 5.13 on x86-64";
}
void stop_watching() {}

}  // namespace sametick::harness

#endif
