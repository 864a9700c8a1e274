#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trace/chunk_layout.hpp"
#include "trace/compression.hpp"
#include "trace/input_codec.hpp"
#include "trace/state_codec.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct PackedChunk {
  Tick first_tick = 0;
  std::uint64_t ticks = 0;
  bool keyframe = false;  // It can be read without the chunks before it.
  std::string message;    // A ChunkMessage that does not yet name the record before it.
};

// Turns consecutive ticks into chunks.
class ChunkEncoder {
 public:
  explicit ChunkEncoder(const TraceHeader& header);

  void add(const TickRecord& record);
  [[nodiscard]] std::size_t ticks() const { return digests_.size() / sizeof(std::uint64_t); }
  // Of the open chunk, before compression.
  [[nodiscard]] std::size_t bytes() const {
    return digests_.size() + short_digests_.size() + details_.size() + states_.size();
  }
  [[nodiscard]] bool full() const;
  // The open chunk as it stands. Taking it also opens the next.
  [[nodiscard]] PackedChunk pack();
  [[nodiscard]] PackedChunk take();
  // Between chunks: makes the next one a keyframe.
  void restart();

 private:
  void add_component_digests(const std::vector<std::uint32_t>& digests);
  void add_step(const Step& step);
  void add_state(const Snapshot& state);
  void add_checkpoint(const Checkpoint& checkpoint);

  Schema schema_;
  StateEncoder state_encoder_;
  BlockCompressor compressor_;
  std::size_t keyframe_bytes_ = 0;  // 0 until there is a state for later ones to depend on.
  std::size_t delta_bytes_ = 0;

  Tick first_tick_ = 0;
  bool keyframe_ = true;
  std::string digests_;
  std::string short_digests_;
  std::string details_;
  std::string states_;
  std::vector<StoredInput> inputs_;
  std::vector<std::uint32_t> component_digests_;
  std::vector<LastStep> last_steps_;
  std::size_t last_draw_counts_ = 0;
};

}  // namespace sametick::harness
