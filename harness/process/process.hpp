#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "process/printed.hpp"
#include "process/shared_page.hpp"

namespace sametick::harness {

// For a start whose addresses must be the same each time. Linux only.
struct ExactStart {
  std::string program;                 // The file to execute. The command's first word is only its name.
  std::vector<std::string> variables;  // The whole environment, as NAME=VALUE.
  bool randomizes_addresses = false;
};

// While this lives, programs that this thread starts have the system's address randomisation on or off, as
// far as the system allows. Linux only.
class AddressRandomization {
 public:
  explicit AddressRandomization(bool is_on);
  AddressRandomization(const AddressRandomization&) = delete;
  AddressRandomization& operator=(const AddressRandomization&) = delete;
  ~AddressRandomization();

 private:
  [[maybe_unused]] int before_ = 0;
};

// Our environment as NAME=VALUE, with these variables set. Empty on Windows.
[[nodiscard]] std::vector<std::string> environment_plus(const std::map<std::string, std::string>& variables);

struct ProcessOptions {
  std::map<std::string, std::string> variables;  // Set in its environment, which is otherwise ours.
  std::string folder;                            // Where it starts; empty for where we are.
  const SharedPage* page = nullptr;              // It inherits this.
  bool echo_errors = false;                      // Pass on what it prints to standard error.
  const ExactStart* exact = nullptr;             // If set, `variables` is not used.
};

// Runs a program on our own standard streams, relays an interruption to it, and returns its exit code.
// Throws a RunError if it cannot be started, or dies of a signal.
[[nodiscard]] int run_in_foreground(const std::vector<std::string>& command);
// In such a program: ends it when the process that waits for it is killed.
void end_with_parent();

// Another program, with pipes to its standard streams. Destroying this ends it, and all that it started.
// On Linux and Windows they also end if we are killed.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // Throws a RunError if it cannot be started.
  ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Feeds its standard input in the background. It must have read all that was sent before.
  void send(std::string bytes, bool is_last);
  // Some of its standard output: 0 bytes at the end, and nothing once the deadline has passed.
  std::optional<std::size_t> read(char* into, std::size_t size, Deadline deadline);
  // Waits for its end. Empty for exit code 0; otherwise "exited with code 1", or the like. Nothing once the
  // deadline has passed.
  std::optional<std::string> wait(Deadline deadline);
  // Its standard error so far.
  const Printed& printed();
  // The id of the process group that it leads; 0 where there are none.
  [[nodiscard]] int group() const;

 private:
  bool read_errors();

#ifdef _WIN32
  struct Handles;
  std::unique_ptr<Handles> handles_;
#else
  bool pump(int timeout_ms, bool wants_output);
  [[nodiscard]] bool has_ended() const;
  int reap();
  void close_pipes();

  int id_ = -1;
  int input_[2] = {-1, -1};
  int output_[2] = {-1, -1};
  int errors_[2] = {-1, -1};
  int lifeline_[2] = {-1, -1};
  std::string unsent_;
  std::size_t sent_ = 0;
  bool is_input_complete_ = false;
#endif
  Printed printed_;
};

}  // namespace sametick::harness
