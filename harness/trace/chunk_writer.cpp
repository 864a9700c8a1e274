#include "trace/chunk_writer.hpp"

#include "base/error.hpp"
#include "trace/limits.hpp"
#include "trace/magic.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {

std::string packed_header(const TraceHeader& header) {
  check_limit(header.phases.size(), kPhasesMax, "phases");
  pb::Header message;
  encode(header, message);
  check_limit(message.ByteSizeLong(), kHeaderBytesMax, "bytes in the trace's header");
  return message.SerializeAsString();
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
  pb::Chunk link;
  link.set_previous(previous_);
  // Two messages side by side read as one.
  write(RecordKind::kChunk, link.SerializeAsString() + chunk.message);
  ticks_ += chunk.ticks;
  next_tick_ = chunk.first_tick + chunk.ticks;
}

void ChunkWriter::finish() {
  pb::Index index;
  index.set_previous(previous_);
  for (const auto& [tick, offset] : index_.kept()) {
    index.add_ticks(tick);
    index.add_offsets(offset);
  }
  pb::Footer footer;
  footer.set_ticks(ticks_);
  footer.set_index_offset(offset_);
  write(RecordKind::kIndex, index.SerializeAsString());
  footer.set_previous(previous_);
  write(RecordKind::kFooter, footer.SerializeAsString());
}

}  // namespace sametick::harness
