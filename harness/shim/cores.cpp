// The number of cores, however it is asked for.
#include <sched.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <cstring>

#include "shim/process_id.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {
namespace {

int shown_cores() { return static_cast<int>(settings.cores != 0 ? settings.cores : kPinnedCores); }

int count_cores(const char* function) {
  return note_call(Source::kCores, function) ? shown_cores() : static_cast<int>(kPinnedCores);
}

int show_affinity(std::size_t bytes, cpu_set_t* cores) {
  std::memset(cores, 0, bytes);
  for (int core = count_cores("sched_getaffinity"); core-- > 0;) CPU_SET_S(core, bytes, cores);
  return 0;
}

}  // namespace

SHIM_HOOK(int, get_nprocs) { return is_acting() ? count_cores("get_nprocs") : SHIM_NEXT(get_nprocs)(); }
SHIM_HOOK(int, get_nprocs_conf) {
  return is_acting() ? count_cores("get_nprocs_conf") : SHIM_NEXT(get_nprocs_conf)();
}

SHIM_HOOK(long, sysconf, int name) {
  if (name == _SC_PHYS_PAGES) return get_phys_pages();
  if (name == _SC_AVPHYS_PAGES) return get_avphys_pages();
  const bool is_count = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
  return is_count && is_acting() ? count_cores("sysconf") : SHIM_NEXT(sysconf)(name);
}

SHIM_HOOK(int, sched_getaffinity, pid_t id, std::size_t bytes, cpu_set_t* cores) {
  return is_acting() ? show_affinity(bytes, cores)
                     : SHIM_NEXT(sched_getaffinity)(real_process_id(id), bytes, cores);
}

SHIM_HOOK(int, pthread_getaffinity_np, pthread_t thread, std::size_t bytes, cpu_set_t* cores) {
  return is_acting() ? show_affinity(bytes, cores) : SHIM_NEXT(pthread_getaffinity_np)(thread, bytes, cores);
}

// The cores that were shown need not exist, and the real ones may lie beyond them.
SHIM_HOOK(int, sched_getcpu) {
  return is_acting() ? SHIM_NEXT(sched_getcpu)() % shown_cores() : SHIM_NEXT(sched_getcpu)();
}

SHIM_HOOK(int, sched_setaffinity, pid_t id, std::size_t bytes, const cpu_set_t* cores) {
  return is_acting() ? 0 : SHIM_NEXT(sched_setaffinity)(real_process_id(id), bytes, cores);
}

SHIM_HOOK(int, pthread_setaffinity_np, pthread_t thread, std::size_t bytes, const cpu_set_t* cores) {
  return is_acting() ? 0 : SHIM_NEXT(pthread_setaffinity_np)(thread, bytes, cores);
}

SHIM_HOOK(int, pthread_attr_setaffinity_np, pthread_attr_t* attributes, std::size_t bytes,
          const cpu_set_t* cores) {
  return is_acting() ? 0 : SHIM_NEXT(pthread_attr_setaffinity_np)(attributes, bytes, cores);
}

}  // namespace sametick::harness::shim
