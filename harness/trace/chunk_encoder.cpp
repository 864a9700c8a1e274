#include "trace/chunk_encoder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "state/schema_rules.hpp"
#include "trace/limits.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
// A keyframe is due when the deltas since the last are this many times its size. So keyframes take a small
// share of a trace, and no tick is far from one.
constexpr std::size_t kDeltaBytesPerKeyframeByte = 64;

// Refuses a tick that is past a reader's limits, so that we never write a trace that cannot be read.
void check_limits(const TickRecord& record) {
  check_limit(record.steps.size(), kTickStepsMax, "steps in one tick");
  if (record.checkpoint) check_limit(record.checkpoint->labels.size(), kLabelsMax, "labels in a checkpoint");
  std::size_t draw_counts = 0;
  for (const Step& step : record.steps) draw_counts += step.draws.size();
  check_limit(draw_counts, kDrawCountsMax, "counts of random draws in one tick");
}

}  // namespace

ChunkEncoder::ChunkEncoder(const TraceHeader& header)
    : schema_(header.schema),
      state_encoder_(header.schema),
      component_digests_(header.schema.components.size()),
      last_steps_(header.phases.size()) {}

bool ChunkEncoder::full() const { return ticks() >= kChunkTicksMax || bytes() >= kChunkBytes; }

void ChunkEncoder::restart() {
  SAMETICK_ASSERT(ticks() == 0);
  state_encoder_.forget();
  keyframe_bytes_ = delta_bytes_ = 0;
  keyframe_ = true;
}

void ChunkEncoder::add(const TickRecord& record) {
  if (ticks() == 0) first_tick_ = record.tick;
  SAMETICK_ASSERT(record.digest && record.tick == first_tick_ + ticks());
  check_limits(record);
  std::vector<StoredInput> inputs = stored_inputs(schema_, record.inputs);
  const bool inputs_change = inputs != inputs_;

  append_fixed(digests_, *record.digest);
  details_ += static_cast<char>((inputs_change ? kInputsChange : 0) |
                                (record.component_digests.empty() ? 0 : kHasComponentDigests) |
                                (record.steps.empty() ? 0 : kHasSteps) | (record.state ? kHasState : 0) |
                                (record.checkpoint ? kHasCheckpoint : 0));
  if (inputs_change) {
    append_input_changes(inputs_, inputs, details_);
    inputs_ = std::move(inputs);
  }
  if (!record.component_digests.empty()) add_component_digests(record.component_digests);
  if (!record.steps.empty()) append_varint(details_, record.steps.size());
  for (const Step& step : record.steps) add_step(step);
  if (record.state) add_state(*record.state);
  if (record.checkpoint) add_checkpoint(*record.checkpoint);
}

void ChunkEncoder::add_component_digests(const std::vector<std::uint32_t>& digests) {
  SAMETICK_ASSERT(digests.size() == component_digests_.size());
  const std::size_t mask = details_.size();
  details_.resize(mask + (digests.size() + 7) / 8);
  for (std::size_t c = 0; c < digests.size(); ++c) {
    if (digests[c] == component_digests_[c]) continue;
    details_[mask + c / 8] = static_cast<char>(details_[mask + c / 8] | 1 << (c % 8));
    append_fixed(short_digests_, digests[c]);
    component_digests_[c] = digests[c];
  }
}

void ChunkEncoder::add_step(const Step& step) {
  SAMETICK_ASSERT(step.phase < last_steps_.size());
  LastStep& last = last_steps_[step.phase];
  const bool new_draws = step.draws != last.draws;
  append_varint(details_, step.phase);
  details_ += static_cast<char>((step.digest != last.digest ? kNewDigest : 0) |
                                (step.queued != last.queued ? kNewQueued : 0) | (new_draws ? kNewDraws : 0) |
                                (step.state ? kStepHasState : 0) |
                                (step.state_digest != 0 ? kStepHasStateDigest : 0));
  if (step.digest != last.digest) append_fixed(short_digests_, step.digest);
  if (step.queued != last.queued) append_fixed(short_digests_, step.queued);
  last.digest = step.digest;
  last.queued = step.queued;
  if (new_draws) {
    last_draw_counts_ += step.draws.size() - last.draws.size();
    check_limit(last_draw_counts_, kDrawCountsMax, "counts of random draws in the latest steps");
    append_varint(details_, step.draws.size());
    for (const auto& [stream, draws] : step.draws) {
      check_limit(stream.size(), kNameBytesMax, "bytes in the name of a random stream");
      append_string(details_, stream);
      append_varint(details_, draws);
    }
    last.draws = step.draws;
  }
  if (step.state_digest != 0) append_fixed(details_, step.state_digest);
  if (step.state) add_state(*step.state);
}

void ChunkEncoder::add_state(const Snapshot& state) {
  const std::size_t start = states_.size();
  state_encoder_.add(state, states_);
  (keyframe_bytes_ == 0 ? keyframe_bytes_ : delta_bytes_) += states_.size() - start;
}

void ChunkEncoder::add_checkpoint(const Checkpoint& checkpoint) {
  append_string(details_, checkpoint.save);
  append_varint(details_, checkpoint.labels.size());
  for (const auto& [label, ids] : checkpoint.labels) {
    append_string(details_, label);
    append_varint(details_, ids.size());
    for (const std::uint64_t id : ids) append_fixed(details_, id);
  }
}

PackedChunk ChunkEncoder::pack() {
  SAMETICK_ASSERT(ticks() != 0);
  ChunkMessage message{
      .first_tick = first_tick_, .keyframe = keyframe_, .digests = digests_, .short_digests = short_digests_};
  message.details_size = compressor_.compress(details_, message.details);
  message.states_size = compressor_.compress(states_, message.states);
  return {first_tick_, ticks(), keyframe_, serialize(message)};
}

PackedChunk ChunkEncoder::take() {
  PackedChunk chunk = pack();
  for (std::string* block : {&digests_, &short_digests_, &details_, &states_}) block->clear();
  inputs_.clear();
  std::fill(component_digests_.begin(), component_digests_.end(), 0);
  std::fill(last_steps_.begin(), last_steps_.end(), LastStep{});
  last_draw_counts_ = 0;
  keyframe_ = false;
  if (delta_bytes_ >= kDeltaBytesPerKeyframeByte * keyframe_bytes_) restart();
  return chunk;
}

}  // namespace sametick::harness
