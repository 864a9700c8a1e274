#include "process/forks.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "process/death.hpp"
#include "process/proc_stat.hpp"
#include "process/shared_page.hpp"

namespace sametick::harness {

bool Forks::are_safe() {
  // A thread that has been joined may still be listed for a moment.
  const std::vector<TaskStat> threads = tasks_in("/proc/self/task");
  if (std::ranges::count(threads, false, &TaskStat::is_exiting) != 1) return false;
  return std::ranges::none_of(split(read_file("/proc/self/maps", 1 << 28), '\n'),
                              [](const std::string& line) {
                                const std::string rights = line.substr(line.find(' ') + 1, 4);
                                return rights.starts_with("rw") && rights.ends_with('s') &&
                                       line.find(SharedPage::kName) == std::string::npos;
                              });
}

Forks::Forks() {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    const int descriptor = std::stoi(entry.path().filename().string());
    if (!entry.is_regular_file(error) || (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) continue;
    read_offsets_[descriptor] = lseek(descriptor, 0, SEEK_CUR);
  }
}

bool Forks::run(const std::function<void()>& work) const {
  if (const Side side = branch(); side != Side::kCopy) return side == Side::kAfterSuccess;
  report_death_of_this_fork();
  try {
    work();
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

Forks::Side Forks::branch() const {
  std::fflush(nullptr);  // Or each copy could write what is buffered now.
  const pid_t copy = fork();
  if (copy <= 0) return copy == 0 ? Side::kCopy : Side::kAfterFailure;
  int status = 0;  // It stays so if the program ignores SIGCHLD.
  while (waitpid(copy, &status, 0) < 0 && errno == EINTR) {
  }
  for (const auto& [descriptor, offset] : read_offsets_) lseek(descriptor, offset, SEEK_SET);
  return status == 0 ? Side::kAfterSuccess : Side::kAfterFailure;
}

void limit_cpu_time(std::uint64_t milliseconds) {
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(milliseconds / 1000);
  timer.it_value.tv_usec = static_cast<suseconds_t>(milliseconds % 1000 * 1000);
  std::signal(SIGVTALRM, SIG_DFL);
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

bool Forks::are_safe() { return false; }
Forks::Forks() = default;
bool Forks::run(const std::function<void()>&) const { return false; }
Forks::Side Forks::branch() const { return Side::kAfterFailure; }
void limit_cpu_time(std::uint64_t) {}

}  // namespace sametick::harness

#endif
