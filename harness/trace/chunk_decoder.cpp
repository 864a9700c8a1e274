#include "trace/chunk_decoder.hpp"

#include "state/schema_rules.hpp"
#include "trace/input_codec.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {

ChunkDecoder::ChunkDecoder(const TraceHeader& header, bool with_state)
    : header_(header), with_state_(with_state), state_decoder_(header.schema) {}

void ChunkDecoder::open(const ChunkMessage& chunk) {
  const std::size_t ticks = chunk.digests.size() / sizeof(std::uint64_t);
  if (ticks == 0 || chunk.digests.size() % sizeof(std::uint64_t) != 0) {
    malformed("a chunk does not hold a whole number of ticks");
  }
  check_limit(ticks, kChunkTicksMax, "ticks in a chunk");
  if (chunk.first_tick + (ticks - 1) < chunk.first_tick) malformed("a tick has more than 64 bits");
  details_ = WireReader(details_buffer_.decompress(chunk.details, chunk.details_size));
  if (with_state_) states_ = WireReader(states_buffer_.decompress(chunk.states, chunk.states_size));
  short_digests_ = WireReader(chunk.short_digests);
  digests_ = WireReader(chunk.digests);
  next_tick_ = chunk.first_tick;

  take_back_state();
  if (chunk.keyframe) state_decoder_.forget(state_);
  record_.inputs.clear();
  component_digests_.assign(header_.schema.components.size(), 0);
  last_steps_.assign(header_.phases.size(), {});
  last_draw_counts_ = 0;
}

std::string_view ChunkDecoder::bare_digests(std::size_t most) const {
  const std::string_view flags = details_.peek(most);
  std::size_t ticks = 0;
  while (ticks + 8 <= flags.size() && load<std::uint64_t>(&flags[ticks]) == 0) ticks += 8;
  return digests_.peek(ticks * sizeof(std::uint64_t));
}

void ChunkDecoder::skip_bare(std::size_t ticks) {
  details_.take(ticks);
  digests_.take(ticks * sizeof(std::uint64_t));
  next_tick_ += ticks;
}

void ChunkDecoder::take_back_state() {
  if (record_.state) state_ = std::move(*record_.state);
  record_.state.reset();
}

void ChunkDecoder::read_details(std::uint8_t flags) {
  if (flags >= kTickFlagsEnd) malformed("a tick has unknown flags");
  last_flags_ = static_cast<std::uint8_t>(flags & ~kInputsChange);
  take_back_state();
  state_decoder_.begin_tick();
  record_.component_digests.clear();
  record_.checkpoint.reset();
  for (Step& step : record_.steps) step.state.reset();

  if ((flags & kInputsChange) != 0) apply_input_changes(header_.schema, details_, record_.inputs);
  if ((flags & kHasComponentDigests) != 0) read_component_digests();
  if ((flags & kHasSteps) != 0) {
    read_steps();
  } else {
    record_.steps.clear();
  }
  if ((flags & kHasState) != 0 && with_state_) {
    state_decoder_.read(states_, state_);
    record_.state = std::move(state_);
  }
  if ((flags & kHasCheckpoint) != 0) read_checkpoint();
}

void ChunkDecoder::read_component_digests() {
  const std::string_view mask = details_.take((component_digests_.size() + 7) / 8);
  for (std::size_t c = 0; c < component_digests_.size(); ++c) {
    if ((static_cast<std::uint8_t>(mask[c / 8]) >> (c % 8) & 1) == 0) continue;
    component_digests_[c] = short_digests_.fixed<std::uint32_t>();
  }
  record_.component_digests = component_digests_;
}

void ChunkDecoder::read_steps() {
  const std::uint64_t count = details_.varint();
  check_limit(count, kTickStepsMax, "steps in one tick");
  if (count > details_.left()) malformed("a chunk ends in the middle of a tick");
  record_.steps.resize(count);
  std::size_t draw_counts = 0;
  for (Step& step : record_.steps) {
    read_step(step);
    draw_counts += step.draws.size();
    check_limit(draw_counts, kDrawCountsMax, "counts of random draws in one tick");
  }
}

void ChunkDecoder::read_step(Step& step) {
  step.phase = details_.index(last_steps_.size(), "a step is of a phase that the header lacks");
  const std::uint32_t flags = details_.index(kStepFlagsEnd, "a step has unknown flags");
  LastStep& last = last_steps_[step.phase];
  if ((flags & kNewDigest) != 0) last.digest = short_digests_.fixed<std::uint32_t>();
  if ((flags & kNewQueued) != 0) last.queued = short_digests_.fixed<std::uint32_t>();
  if ((flags & kNewDraws) != 0) read_draws(last);
  step.digest = last.digest;
  step.queued = last.queued;
  step.draws = last.draws;
  step.state_digest = (flags & kStepHasStateDigest) != 0 ? details_.fixed<std::uint64_t>() : 0;
  if ((flags & kStepHasState) == 0 || !with_state_) return;
  state_decoder_.read(states_, state_);
  state_decoder_.count_copy(state_);
  step.state = state_;
}

void ChunkDecoder::read_draws(LastStep& last) {
  const std::uint64_t count = details_.varint();
  last_draw_counts_ -= last.draws.size();
  check_limit(count, kDrawCountsMax - last_draw_counts_, "counts of random draws in one step");
  last.draws.clear();
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view stream = details_.string();
    check_limit(stream.size(), kNameBytesMax, "bytes in the name of a random stream");
    last.draws[std::string(stream)] = details_.varint();
  }
  last_draw_counts_ += last.draws.size();
}

void ChunkDecoder::read_checkpoint() {
  Checkpoint checkpoint{.tick = record_.tick, .save = std::string(details_.string())};
  const std::uint64_t labels = details_.varint();
  check_limit(labels, kLabelsMax, "labels in a checkpoint");
  for (std::uint64_t i = 0; i < labels; ++i) {
    std::vector<std::uint64_t>& ids = checkpoint.labels[std::string(details_.string())];
    for (std::uint64_t left = details_.varint(); left != 0; --left) {
      ids.push_back(details_.fixed<std::uint64_t>());
    }
  }
  record_.checkpoint = std::move(checkpoint);
}

void ChunkDecoder::check_used_up() const {
  if (details_.left() != 0 || short_digests_.left() != 0 || states_.left() != 0) {
    malformed("a chunk holds more than its ticks");
  }
}

}  // namespace sametick::harness
