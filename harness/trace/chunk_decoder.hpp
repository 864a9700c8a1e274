#pragma once

#include <cstdint>
#include <vector>

#include "trace/chunk_layout.hpp"
#include "trace/compression.hpp"
#include "trace/messages.hpp"
#include "trace/state_codec.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// Turns chunks back into ticks. Throws an InputError that gives the cause only.
class ChunkDecoder {
 public:
  // The header must outlive the decoder, and each chunk must last until its ticks have been read.
  ChunkDecoder(const TraceHeader& header, bool with_state);
  void open(const ChunkMessage& chunk);
  [[nodiscard]] bool has_ticks() const { return digests_.left() != 0; }

  // Valid until the next call.
  const TickRecord& next() {
    record_.tick = next_tick_++;
    record_.digest = digests_.fixed<std::uint64_t>();
    const auto flags = details_.fixed<std::uint8_t>();
    if ((flags | last_flags_) != 0) read_details(flags);
    if (!has_ticks()) check_used_up();
    return record_;
  }

  // As in TickSource.
  [[nodiscard]] std::string_view bare_digests(std::size_t most) const;
  void skip_bare(std::size_t ticks);

 private:
  void read_details(std::uint8_t flags);
  void read_component_digests();
  void read_steps();
  void read_step(Step& step);
  void read_draws(LastStep& last);
  void read_checkpoint();
  void take_back_state();
  void check_used_up() const;

  const TraceHeader& header_;
  bool with_state_;
  StateDecoder state_decoder_;
  BlockDecompressor details_buffer_;
  BlockDecompressor states_buffer_;
  WireReader digests_;
  WireReader short_digests_;
  WireReader details_;
  WireReader states_;

  Tick next_tick_ = 0;
  TickRecord record_;
  std::uint8_t last_flags_ = 0;
  Snapshot state_;  // Lent to the record of a tick that has state.
  std::vector<std::uint32_t> component_digests_;
  std::vector<LastStep> last_steps_;
  std::size_t last_draw_counts_ = 0;
};

}  // namespace sametick::harness
