#include "trace/chunk_writer.hpp"

#include "base/error.hpp"
#include "trace/limits.hpp"
#include "trace/magic.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {

std::string packed_header(const TraceHeader& header) {
  check_limit(header.phases.size(), kPhasesMax, "phases");
  std::string bytes = serialize(header);
  check_limit(bytes.size(), kHeaderBytesMax, "bytes in the trace's header");
  return bytes;
}

ChunkWriter::ChunkWriter(ByteSink& sink, std::string_view header) : sink_(sink), offset_(kTraceMagic.size()) {
  sink_.write(kTraceMagic);
  write(RecordKind::kHeader, header);
}

void ChunkWriter::write(RecordKind kind, std::string_view body) {
  previous_ = write_record(sink_, kind, body);
  offset_ += kRecordFrameBytes + body.size();
}

void ChunkWriter::add(const PackedChunk& chunk) {
  SAMETICK_ASSERT(ticks_ == 0 ? chunk.keyframe : chunk.first_tick == next_tick_);
  if (chunk.keyframe) index_.add({chunk.first_tick, offset_});
  // In this wire format, two messages side by side parse as one that has the fields of both.
  write(RecordKind::kChunk, serialize(ChunkMessage{.previous = previous_}) + chunk.message);
  ticks_ += chunk.ticks;
  next_tick_ = chunk.first_tick + chunk.ticks;
}

void ChunkWriter::finish() {
  IndexMessage index{.previous = previous_};
  for (const auto& [tick, offset] : index_.kept()) {
    index.ticks.push_back(tick);
    index.offsets.push_back(offset);
  }
  const std::uint64_t index_offset = offset_;
  write(RecordKind::kIndex, serialize(index));
  write(RecordKind::kFooter, serialize(FooterMessage{previous_, ticks_, index_offset}));
}

}  // namespace sametick::harness
