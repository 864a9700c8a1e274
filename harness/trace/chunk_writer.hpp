#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"
#include "trace/chunk_encoder.hpp"
#include "trace/container.hpp"
#include "trace/keyframe_sample.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {

// The body of a header record.
[[nodiscard]] std::string packed_header(const TraceHeader& header);

// Lays out a trace. Each record names the checksum of the one before, so none can be moved or left out.
class ChunkWriter {
 public:
  ChunkWriter(ByteSink& sink, std::string_view header);
  void add(const PackedChunk& chunk);
  void finish();

 private:
  void write(RecordKind kind, std::string_view body);

  ByteSink& sink_;
  std::uint64_t offset_ = 0;
  std::uint64_t previous_ = 0;
  std::uint64_t ticks_ = 0;
  Tick next_tick_ = 0;
  KeyframeSample index_{kIndexEntriesMax};
};

}  // namespace sametick::harness
