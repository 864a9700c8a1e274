#include "recorder/tick_ring.hpp"

#include "trace/chunk_writer.hpp"

#include "base/error.hpp"

namespace sametick::harness {
namespace {

// What a chunk takes beside its message, in memory or in a dump.
constexpr std::size_t kChunkOverheadBytes = 112;
// Room to seal the open chunk, and for a dump's magic bytes, index and footer.
constexpr std::size_t kRingReserveBytes = 320;

}  // namespace

TickRing::TickRing(const TraceHeader& header, std::size_t budget)
    : header_(packed_header(header)), budget_(budget), encoder_(header) {}

std::size_t TickRing::bytes() const {
  return header_.size() + kRingReserveBytes + sealed_bytes_ + encoder_.bytes();
}

bool TickRing::wants_segment() const { return empty() || segments_.back().bytes >= segment_bytes_wanted_; }

bool TickRing::add(const TickRecord& record, bool begins_segment) {
  const bool first = begins_segment || empty();
  if (first) {
    seal_chunk();
    encoder_.restart();
    segments_.emplace_back();
  }
  encoder_.add(record);
  if (first || encoder_.full() || encoder_.bytes() >= budget_ / 16) seal_chunk();
  // Aim for about four segments in the ring. A segment that began only because the ring overflowed has no
  // save, so the next one is asked for at once.
  if (first) segment_bytes_wanted_ = begins_segment ? budget_ / 4 + segments_.back().bytes / 2 : 0;
  while (bytes() > budget_ && segments_.size() > 1) evict_oldest();
  if (bytes() <= budget_) return true;
  seal_chunk();
  evict_oldest();
  return !first && add(record, false);
}

void TickRing::seal_chunk() {
  if (encoder_.ticks() == 0) return;
  SAMETICK_ASSERT(!segments_.empty());
  Segment& segment = segments_.back();
  const std::size_t bytes = segment.chunks.emplace_back(encoder_.take()).message.size() + kChunkOverheadBytes;
  segment.bytes += bytes;
  sealed_bytes_ += bytes;
}

void TickRing::evict_oldest() {
  SAMETICK_ASSERT(!segments_.empty() && segments_.front().bytes <= sealed_bytes_);
  sealed_bytes_ -= segments_.front().bytes;
  segments_.pop_front();
}

void TickRing::dump(ByteSink& sink, Ending::Kind ending) {
  ChunkWriter writer(sink, header_);
  for (const Segment& segment : segments_) {
    for (const PackedChunk& chunk : segment.chunks) writer.add(chunk);
  }
  // The open chunk stays open: a dump, even a failed one, changes nothing.
  if (encoder_.ticks() != 0) writer.add(encoder_.pack());
  if (ending == Ending::kComplete) writer.finish();
}

}  // namespace sametick::harness
