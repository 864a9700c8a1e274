// The framing of a trace after its magic bytes: records whose length and body are each checksummed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

enum class RecordKind : std::uint8_t {
  kHeader = 1,
  kChunk = 2,
  kIndex = 3,
  kFooter = 4,
  // Only between a parent and its child, never in a file.
  kRequest = 16,
  kTraceBytes = 17,
  kHeartbeat = 18,
  kReply = 19,
  kDeath = 20,
  kTimings = 21,
  kLoadOrder = 22,
  kLoadAnswer = 23,
  kStackFrame = 24,
  kInspectOrder = 25,
  kInspectAnswer = 26,
};

struct Record {
  RecordKind kind = RecordKind::kHeader;
  std::string body;
  std::uint64_t checksum = 0;
};

constexpr std::uint32_t kContainerVersion = 1;
constexpr std::size_t kRecordFrameBytes = 17;
constexpr std::size_t kRecordFrameBytesMax = 32;

// Returns the body's checksum.
std::uint64_t write_record(ByteSink& sink, RecordKind kind, std::string_view body);
// Frames a record in `into`, which has room for the body and kRecordFrameBytesMax. Safe in a signal handler.
std::size_t frame_record(char* into, RecordKind kind, std::string_view body);

class RecordReader {
 public:
  explicit RecordReader(ByteSource& source, std::uint64_t offset = 0) : source_(source), offset_(offset) {}
  // None at the end of the bytes. ending() is then complete only if they ended between records.
  std::optional<Record> next();
  [[nodiscard]] const Ending& ending() const { return ending_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  bool read_all(char* into, std::size_t size);

  ByteSource& source_;
  std::uint64_t offset_;
  Ending ending_;
};

}  // namespace sametick::harness
