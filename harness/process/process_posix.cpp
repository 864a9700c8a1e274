#include <fmt/format.h>

#include "base/error.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "process/death.hpp"
#include "process/process.hpp"

#ifndef _WIN32

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/personality.h>
#include <sys/prctl.h>
#endif

#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>

extern char** environ;

namespace sametick::harness {
namespace {

constexpr int kPollMs = 50;
constexpr int kLifelineDescriptor = SharedPage::kInheritedDescriptor + 1;

bool open_pipe(int ends[2]) {
  return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

void close_end(int& end) {
  if (end >= 0) close(end);
  end = -1;
}

std::vector<char*> as_pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// In a process group of its own: Ctrl-C then reaches only us, and one signal ends all that it started.
// `descriptors` maps each of the child's to one of ours.
int spawn(const std::vector<std::string>& command, const ProcessOptions& options,
          const std::map<int, int>& descriptors, pid_t& id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Copies above all the child's numbers, so that giving it one descriptor cannot close the source of
  // another.
  std::vector<int> copies;
  for (const auto& [theirs, ours] : descriptors) {
    copies.push_back(fcntl(ours, F_DUPFD_CLOEXEC, kLifelineDescriptor + 1));
    posix_spawn_file_actions_adddup2(&actions, copies.back(), theirs);
  }
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const ExactStart* exact = options.exact;
  const std::string& program = exact != nullptr ? exact->program : command[0];
  const std::vector<std::string> environment =
      exact != nullptr ? exact->variables : environment_plus(options.variables);
  std::optional<AddressRandomization> randomization;
  if (exact != nullptr) randomization.emplace(exact->randomizes_addresses);
  const int error = contains(copies, -1)
                        ? EMFILE
                        : posix_spawnp(&id, program.c_str(), &actions, &attributes,
                                       as_pointers(command).data(), as_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (int& copy : copies) close_end(copy);
  return error;
}

// Nothing is ever written to this pipe. When we die its writing end closes, and Linux kills the group.
void kill_group_when_closed([[maybe_unused]] int reading_end, [[maybe_unused]] int group) {
#ifdef __linux__
  fcntl(reading_end, F_SETOWN, -group);
  fcntl(reading_end, F_SETSIG, SIGKILL);
  fcntl(reading_end, F_SETFL, O_ASYNC);
#endif
}

std::atomic<pid_t> foreground_id;
std::atomic<int> interruptions;

// The first interruption is relayed, and lets the program clean up. The second ends both it and us.
void relay(int signal) {
  const bool is_first = ++interruptions == 1;
  if (foreground_id > 0) kill(foreground_id, is_first ? SIGUSR1 : SIGKILL);
  if (is_first) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::vector<std::string> environment_plus(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string(text.substr(0, text.find('='))))) all.emplace_back(text);
  }
  for (const auto& [name, value] : variables) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

#ifdef __linux__
AddressRandomization::AddressRandomization(bool is_on) : before_(personality(0xFFFFFFFF)) {
  personality(is_on ? before_ & ~ADDR_NO_RANDOMIZE : before_ | ADDR_NO_RANDOMIZE);
}
AddressRandomization::~AddressRandomization() { personality(before_); }
#else
AddressRandomization::AddressRandomization(bool) {}
AddressRandomization::~AddressRandomization() = default;
#endif

int run_in_foreground(const std::vector<std::string>& command) {
  constexpr int kInterruptedExitCode = 130;
  interruptions = 0;
  std::map<int, struct sigaction> before;
  for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) {
    struct sigaction action{};
    action.sa_handler =
        signal == SIGCHLD ? SIG_DFL : relay;  // The program's own handler could take the exit code.
    sigaction(signal, &action, &before[signal]);
  }
  pid_t id = 0;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Some runtimes mark the standard streams close-on-exec, which this undoes.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) >= 0) posix_spawn_file_actions_adddup2(&actions, stream, stream);
  }
  const int error =
      posix_spawnp(&id, command[0].c_str(), &actions, nullptr, as_pointers(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  pid_t ended = 0;
  if (error == 0) {
    foreground_id = id;
    if (interruptions > 0) kill(id, SIGUSR1);
    while ((ended = waitpid(id, &status, 0)) < 0 && errno == EINTR) {
    }
    foreground_id = 0;
  }
  for (const auto& [signal, action] : before) sigaction(signal, &action, nullptr);
  const std::string name = shell_word(command[0]);
  if (error != 0)
    throw RunError(fmt::format("cannot start {}: {}", name, std::generic_category().message(error)));
  if (ended != id)
    throw RunError(fmt::format("another thread of this program took the exit code of {}", name));
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  if (interruptions > 0) return kInterruptedExitCode;  // It had not yet begun to catch that.
  throw RunError(fmt::format("{} was ended by {}", name, signal_name(WTERMSIG(status))));
}

void end_with_parent() {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options)
    : printed_(options.echo_errors) {
  throw_if_interrupted();
  // One at a time, or a child could inherit another's pipe before it is marked close-on-exec.
  static std::mutex spawning;
  const std::scoped_lock lock(spawning);
  int error =
      open_pipe(input_) && open_pipe(output_) && open_pipe(errors_) && open_pipe(lifeline_) ? 0 : errno;
  std::map<int, int> descriptors = {{STDIN_FILENO, input_[0]},
                                    {STDOUT_FILENO, output_[1]},
                                    {STDERR_FILENO, errors_[1]},
                                    {kLifelineDescriptor, lifeline_[0]}};
  if (options.page != nullptr && options.page->data() != nullptr)
    descriptors[SharedPage::kInheritedDescriptor] = options.page->descriptor();
  if (error == 0) error = spawn(command, options, descriptors, id_);
  if (error != 0) {
    close_pipes();
    throw RunError(
        fmt::format("cannot start {}: {}", shell_word(command[0]), std::generic_category().message(error)));
  }
  kill_group_when_closed(lifeline_[0], id_);
  // input_[0] stays open, so that writing to a dead child raises no SIGPIPE.
  close_end(lifeline_[0]);
  close_end(output_[1]);
  close_end(errors_[1]);
  fcntl(input_[1], F_SETFL, O_NONBLOCK);
  fcntl(errors_[0], F_SETFL, O_NONBLOCK);
}

int ChildProcess::group() const { return id_; }

void ChildProcess::send(std::string bytes, bool is_last) {
  unsent_ = std::move(bytes);
  sent_ = 0;
  is_input_complete_ = is_last;
  if (unsent_.empty() && is_last) close_end(input_[1]);
  pump(0, false);
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) reap();
  close_pipes();
}

void ChildProcess::close_pipes() {
  for (int* ends : {input_, output_, errors_, lifeline_}) {
    close_end(ends[0]);
    close_end(ends[1]);
  }
}

int ChildProcess::reap() {
  kill(-id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return status;
}

bool ChildProcess::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool ChildProcess::read_errors() {
  if (errors_[0] < 0) return false;
  char block[1 << 16];
  const ssize_t count = ::read(errors_[0], block, sizeof block);
  if (count == 0) close_end(errors_[0]);
  if (count <= 0) return false;
  printed_.add({block, static_cast<std::size_t>(count)});
  return true;
}

// Serves its input and its errors. Returns whether there is output to read.
bool ChildProcess::pump(int timeout_ms, bool wants_output) {
  pollfd ends[] = {{wants_output ? output_[0] : -1, POLLIN, 0},
                   {errors_[0], POLLIN, 0},
                   {sent_ < unsent_.size() ? input_[1] : -1, POLLOUT, 0}};
  if (poll(ends, 3, timeout_ms) <= 0) return false;
  if (ends[1].revents != 0) read_errors();
  if (ends[2].revents != 0) {
    const ssize_t count = write(input_[1], unsent_.data() + sent_, unsent_.size() - sent_);
    if (count > 0) sent_ += static_cast<std::size_t>(count);
    if (sent_ == unsent_.size() && is_input_complete_) close_end(input_[1]);
  }
  return ends[0].revents != 0;
}

std::optional<std::size_t> ChildProcess::read(char* into, std::size_t size, Deadline deadline) {
  while (std::chrono::steady_clock::now() < deadline) {
    throw_if_interrupted();
    if (pump(kPollMs, true)) {
      const ssize_t count = ::read(output_[0], into, size);
      if (count >= 0) return static_cast<std::size_t>(count);
    } else if (has_ended() && !pump(0, true)) {
      return 0;  // Something that it started still holds the pipe.
    }
  }
  return std::nullopt;
}

std::optional<std::string> ChildProcess::wait(Deadline deadline) {
  while (!has_ended()) {
    throw_if_interrupted();
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    if (errors_[0] >= 0) {
      pump(1, false);
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
  const int status = reap();
  if (WIFSIGNALED(status)) return "was ended by " + signal_name(WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with code {}", WEXITSTATUS(status));
}

}  // namespace sametick::harness

#endif
