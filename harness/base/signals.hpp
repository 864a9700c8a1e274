// Turns Ctrl-C and similar signals into the exception Interrupted.
#pragma once

#include <memory>

namespace sametick::harness {

// While this lives, Ctrl-C, SIGTERM and the SIGUSR1 by which our caller relays them make throw_if_interrupted
// throw, and a second one ends the process at once. Writing to a closed pipe only fails. Afterwards the
// program has its own handlers back.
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
[[nodiscard]] bool was_interrupted();
void throw_if_interrupted();

}  // namespace sametick::harness
