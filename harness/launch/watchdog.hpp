#pragma once

#include <chrono>
#include <optional>

namespace sametick::harness {

// Tells a child that hangs from one that is merely slow. It counts the time that the child has spent
// computing or asleep since it last made progress, but not the time for which it waited for a core, or for
// which the whole job was suspended.
class Watchdog {
 public:
  using Seconds = std::chrono::duration<double>;
  // Ask at least so often.
  static constexpr std::chrono::milliseconds kPeriod{250};

  Watchdog(Seconds timeout, int process_group) : timeout_(timeout), group_(process_group) { reset(); }
  void reset();
  [[nodiscard]] bool has_run_out();

 private:
  Seconds timeout_;
  int group_;
  Seconds stalled_{};
  std::chrono::steady_clock::time_point last_look_;
  std::optional<Seconds> cpu_at_last_look_;
};

}  // namespace sametick::harness
