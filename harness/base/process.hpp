#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sametick::harness {

// Another program, with pipes to its standard streams. Destroying this ends it, and all that it started.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // `input` is fed to its standard input.
  ChildProcess(const std::vector<std::string>& command, std::string input, bool echo_errors);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Some of its standard output: 0 bytes at the end, and nothing once the deadline has passed.
  std::optional<std::size_t> read(char* into, std::size_t size, Deadline deadline);
  // Waits for its end. Empty for exit code 0; otherwise "exited with code 1", or the like.
  std::string wait(Deadline deadline);
  // The last lines of its standard error.
  std::string last_words();

 private:
  bool read_errors();
  void keep_errors(std::string_view text);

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
  std::string unsent_;
  std::size_t sent_ = 0;
#endif
  std::string last_errors_;
  bool echo_errors_;
};

}  // namespace sametick::harness
