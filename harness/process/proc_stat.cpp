#include "process/proc_stat.hpp"

#ifdef __linux__
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>
#endif

namespace sametick::harness {

std::vector<TaskStat> tasks_in([[maybe_unused]] const std::string& folder) {
  std::vector<TaskStat> tasks;
#ifdef __linux__
  constexpr unsigned kExitingFlag = 4;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().string().find_first_not_of("0123456789") != std::string::npos) continue;
    std::FILE* file = std::fopen((entry->path() / "stat").c_str(), "re");
    if (file == nullptr) continue;  // It has just ended.
    char line[1024] = {};
    const bool is_read = std::fread(line, 1, sizeof line - 1, file) > 0;
    std::fclose(file);
    // The fields follow the program's name, which may hold anything.
    const char* fields = is_read ? std::strrchr(line, ')') : nullptr;
    TaskStat task{.folder = entry->path().string()};
    char state = 0;
    unsigned flags = 0;
    long times[4] = {};
    if (fields == nullptr ||
        std::sscanf(fields, ") %c %*d %d %*d %*d %*d %u %*u %*u %*u %*u %ld %ld %ld %ld", &state, &task.group,
                    &flags, &times[0], &times[1], &times[2], &times[3]) != 7) {
      continue;
    }
    task.is_runnable = state == 'R';
    task.is_exiting = (flags & kExitingFlag) != 0;
    task.cpu_time =
        std::chrono::duration<double>(times[0] + times[1] + times[2] + times[3]) / sysconf(_SC_CLK_TCK);
    tasks.push_back(std::move(task));
  }
#endif
  return tasks;
}

}  // namespace sametick::harness
