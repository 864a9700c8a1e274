#pragma once

#include <deque>
#include <list>
#include <string>

#include "base/bytes.hpp"
#include "trace/chunk_encoder.hpp"

namespace sametick::harness {

// The last ticks of a match, within a budget of bytes. It evicts whole segments, each of which begins with
// a keyframe, so that what is left is always a trace.
class TickRing {
 public:
  TickRing(const TraceHeader& header, std::size_t budget);

  // Whether it is time for a new segment.
  [[nodiscard]] bool wants_segment() const;
  // False if this tick alone is over the budget. The ring is then empty.
  [[nodiscard]] bool add(const TickRecord& record, bool begins_segment);
  [[nodiscard]] bool empty() const { return segments_.empty(); }
  // No less than the memory that the header and the ticks take, or than the size of a dump.
  [[nodiscard]] std::size_t bytes() const;
  // A truncated dump has all the ticks, and no footer.
  void dump(ByteSink& sink, Ending::Kind ending = Ending::kComplete);

 private:
  struct Segment {
    std::list<PackedChunk> chunks;
    std::size_t bytes = 0;
  };

  void seal_chunk();
  void evict_oldest();

  std::string header_;
  std::size_t budget_;
  ChunkEncoder encoder_;
  std::deque<Segment> segments_;
  std::size_t sealed_bytes_ = 0;
  std::size_t segment_bytes_wanted_ = 0;
};

}  // namespace sametick::harness
