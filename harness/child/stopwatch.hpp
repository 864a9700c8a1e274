// Times the parts of a run inside the child, and sends the times to the parent.
#pragma once

#include <chrono>
#include <cstdint>

#include "base/bytes.hpp"
#include "child/subject.hpp"
#include "protocol/plan.hpp"

namespace sametick::harness {

class Stopwatch {
 public:
  Stopwatch(Subject& subject, bool times_phases, ByteSink& sink);

  [[nodiscard]] bool times_phases() const { return times_phases_; }
  [[nodiscard]] std::uint64_t now_ns() const;
  // Notes work that began at `begin_ns` and ends now.
  void add(std::uint64_t work, Tick tick, std::uint64_t begin_ns);

  void begin_tick() { tick_began_ns_ = now_ns(); }
  // Digests the state too, and times that apart.
  void end_tick(Tick tick);
  void begin_phase() { phase_began_ns_ = now_ns(); }
  void end_phase(std::uint32_t phase, Tick tick) { add(kFirstPhase + phase, tick, phase_began_ns_); }
  void digest(Tick tick);
  void finish();

 private:
  void send();

  Subject& subject_;
  bool times_phases_;
  ByteSink& sink_;
  StateView view_;
  Timings unsent_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::uint64_t tick_began_ns_ = 0;
  std::uint64_t phase_began_ns_ = 0;
};

}  // namespace sametick::harness
