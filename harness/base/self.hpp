// What this process asks of the operating system about itself.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace sametick::harness {

// A file descriptor, unbuffered and binary. write_raw is safe in a signal handler.
class Stream final : public ByteSource, public ByteSink {
 public:
  explicit Stream(int descriptor) : descriptor_(descriptor) {}
  std::size_t read(char* into, std::size_t size) override;
  void write(std::string_view bytes) override;
  [[nodiscard]] bool write_raw(std::string_view bytes) const;
  [[nodiscard]] bool is_terminal() const;

 private:
  int descriptor_;
};

// Standard input and output move to private descriptors, and what is printed from now on goes to standard
// error.
[[nodiscard]] Stream take_standard_input();
[[nodiscard]] Stream take_standard_output();

[[nodiscard]] std::string own_executable(const std::string& first_argument);
[[nodiscard]] std::optional<std::string> environment_variable(const char* name);
[[nodiscard]] const char* system_name();
[[nodiscard]] std::uint64_t peak_memory_bytes();

// While this lives, Ctrl-C and SIGTERM make throw_if_interrupted throw, and a second one ends the process at
// once. Writing to a closed pipe only fails. Afterwards the program has its own handlers back.
class CaughtSignals {
 public:
  CaughtSignals();
  CaughtSignals(const CaughtSignals&) = delete;
  CaughtSignals& operator=(const CaughtSignals&) = delete;
  ~CaughtSignals();

 private:
  struct Before;
  std::unique_ptr<Before> before_;
};
void throw_if_interrupted();

// Calls `last_words` as the process dies of a signal (or with 0, as it exits). It must be signal-safe.
void on_death(void (*last_words)(int signal));
[[nodiscard]] std::string signal_name(int signal);
// From now on, writing to a closed pipe fails, and does not end the process.
void survive_broken_pipes();
// Ends this process, and the others of its group if it leads one.
[[noreturn]] void end_own_group();
// Stops in the debugger. Returns false if none is attached.
bool trap_debugger();

}  // namespace sametick::harness
