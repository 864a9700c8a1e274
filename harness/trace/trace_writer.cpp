#include "trace/trace_writer.hpp"

#include "trace/chunk_writer.hpp"

namespace sametick::harness {

struct TraceWriter::Impl {
  Impl(ByteSink& sink, const TraceHeader& header) : encoder(header), chunks(sink, packed_header(header)) {}
  ChunkEncoder encoder;
  ChunkWriter chunks;
};

TraceWriter::TraceWriter(ByteSink& sink, const TraceHeader& header)
    : impl_(std::make_unique<Impl>(sink, header)) {}

TraceWriter::~TraceWriter() = default;

void TraceWriter::add(const TickRecord& record) {
  impl_->encoder.add(record);
  if (impl_->encoder.full()) flush();
}

void TraceWriter::flush() {
  if (impl_->encoder.ticks() != 0) impl_->chunks.add(impl_->encoder.take());
}

void TraceWriter::finish() {
  flush();
  impl_->chunks.finish();
}

}  // namespace sametick::harness
