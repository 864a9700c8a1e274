#pragma once

#include <atomic>
#include <cstdint>

#include "protocol/plan.hpp"

namespace sametick::harness {

// Counts what a match did with its variation. A check that finds no effect here is skipped, and does not
// pass.
class VariationEffects {
 public:
  // Throws a RunError once too many frames in a row have run no tick.
  void add_frame(Tick ticks_run);
  void add_phase(std::uint32_t phase);
  void add_ordered_batch() { ++ordered_batches_; }  // From any thread.
  void add_save(bool was_made) { ++(was_made ? saves_ : postponed_saves_); }
  void report(Reply& reply) const;

 private:
  std::uint64_t phase_sequence_ = 0;
  std::uint64_t idle_frames_in_a_row_ = 0;
  std::uint64_t idle_frames_ = 0;
  std::uint64_t catch_up_frames_ = 0;
  std::uint64_t saves_ = 0;
  std::uint64_t postponed_saves_ = 0;
  std::atomic<std::uint64_t> ordered_batches_ = 0;
};

}  // namespace sametick::harness
