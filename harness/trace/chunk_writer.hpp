#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "trace/chunk_encoder.hpp"
#include "trace/container.hpp"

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
  void add_to_index(Tick tick);

  ByteSink& sink_;
  std::uint64_t offset_ = 0;
  std::uint64_t previous_ = 0;
  std::uint64_t ticks_ = 0;
  Tick next_tick_ = 0;
  std::vector<std::pair<Tick, std::uint64_t>> index_;  // Of every so many keyframes.
  std::uint64_t keyframes_ = 0;
  std::uint64_t keyframes_per_entry_ = 1;
};

}  // namespace sametick::harness
