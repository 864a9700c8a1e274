#include "launch/watchdog.hpp"

#include <algorithm>
#include <utility>

#include "process/proc_stat.hpp"

namespace sametick::harness {

void Watchdog::reset() {
  stalled_ = {};
  last_look_ = std::chrono::steady_clock::now();
  cpu_at_last_look_.reset();
}

bool Watchdog::has_run_out() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_look_ < kPeriod) return false;
  // After a much longer gap, we were suspended ourselves.
  const Seconds gap = std::min<Seconds>(now - std::exchange(last_look_, now), 2 * kPeriod);
  Seconds cpu{};
  bool wants_a_core = false;
  for (const TaskStat& process : tasks_in("/proc")) {
    if (process.group != group_) continue;
    cpu += process.cpu_time;
    wants_a_core |= std::ranges::any_of(tasks_in(process.folder + "/task"), &TaskStat::is_runnable);
  }
  const Seconds computed = cpu - std::exchange(cpu_at_last_look_, cpu).value_or(cpu);
  stalled_ += wants_a_core ? std::clamp(computed, Seconds{}, gap) : gap;
  return stalled_ >= timeout_;
}

}  // namespace sametick::harness
