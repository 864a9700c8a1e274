#include "child/variation_effects.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "state/hash.hpp"

namespace sametick::harness {

constexpr std::uint64_t kIdleFramesMax = 100'000;

void VariationEffects::add_frame(Tick ticks_run) {
  idle_frames_ += ticks_run == 0 ? 1 : 0;
  catch_up_frames_ += ticks_run > 1 ? 1 : 0;
  idle_frames_in_a_row_ = ticks_run == 0 ? idle_frames_in_a_row_ + 1 : 0;
  if (idle_frames_in_a_row_ <= kIdleFramesMax) return;
  throw RunError(
      fmt::format("{} frames ran no tick; a frame hook must call sametick_tick_begin and sametick_tick_end "
                  "around each step",
                  kIdleFramesMax));
}

void VariationEffects::add_phase(std::uint32_t phase) { phase_sequence_ = chain(phase_sequence_, phase); }

void VariationEffects::report(Reply& reply) const {
  reply.phase_sequence = phase_sequence_;
  reply.idle_frames = idle_frames_;
  reply.catch_up_frames = catch_up_frames_;
  reply.saves = saves_;
  reply.postponed_saves = postponed_saves_;
  reply.ordered_batches = ordered_batches_;
}

}  // namespace sametick::harness
