#pragma once

#include <memory>

#include "base/bytes.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// Streams a trace in bounded memory. The same ticks always give the same bytes.
class TraceWriter {
 public:
  TraceWriter(ByteSink& sink, const TraceHeader& header);
  ~TraceWriter();
  // Ticks are consecutive, from any first one. Any of them may carry state or a checkpoint.
  void add(const TickRecord& record);
  // Writes the ticks that have been added, without waiting for more.
  void flush();
  // Without this, the trace reads as truncated.
  void finish();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sametick::harness
