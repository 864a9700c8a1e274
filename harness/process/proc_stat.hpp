// What Linux says of processes and threads in /proc. Elsewhere there are none to be found.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace sametick::harness {

struct TaskStat {
  std::string folder;  // "/proc/12", or "/proc/12/task/13"
  int group = 0;
  bool is_runnable = false;  // On a core, or waiting for one.
  bool is_exiting = false;
  std::chrono::duration<double> cpu_time{};  // With that of the children that it has waited for.
};

// The processes in "/proc", or the threads in "/proc/PID/task".
[[nodiscard]] std::vector<TaskStat> tasks_in(const std::string& folder);

}  // namespace sametick::harness
