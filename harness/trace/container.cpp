#include "trace/container.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "state/hash.hpp"
#include "state/page.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {
namespace {

// The kind, the body's length, and a checksum of those five bytes.
constexpr std::size_t kRecordHeadBytes = 9;

std::uint32_t head_checksum(const char* head) { return static_cast<std::uint32_t>(hash_bytes({head, 5})); }

// A seeded hash sets nothing up on first use, so this is safe in a signal handler.
std::uint64_t body_checksum(RecordKind kind, std::string_view body) {
  return hash_bytes(body, static_cast<std::uint64_t>(kind));
}

}  // namespace

std::size_t frame_record(char* into, RecordKind kind, std::string_view body) {
  const auto length = static_cast<std::uint32_t>(body.size());
  into[0] = static_cast<char>(kind);
  std::memcpy(into + 1, &length, sizeof length);
  const std::uint32_t head = head_checksum(into);
  std::memcpy(into + 5, &head, sizeof head);
  std::copy(body.begin(), body.end(), into + kRecordHeadBytes);
  const std::uint64_t checksum = body_checksum(kind, body);
  std::memcpy(into + kRecordHeadBytes + body.size(), &checksum, sizeof checksum);
  return kRecordHeadBytes + body.size() + sizeof checksum;
}

std::uint64_t write_record(ByteSink& sink, RecordKind kind, std::string_view body) {
  if (body.size() > kRecordBytesMax) {
    throw InputError(fmt::format("cannot write a record of {} bytes: the limit is {} MiB", body.size(),
                                 kRecordBytesMax >> 20));
  }
  std::string framed(body.size() + kRecordFrameBytesMax, '\0');
  framed.resize(frame_record(framed.data(), kind, body));
  sink.write(framed);
  return load<std::uint64_t>(&framed[kRecordHeadBytes + body.size()]);
}

bool RecordReader::read_all(char* into, std::size_t size) {
  const std::size_t count = source_.read(into, size);
  offset_ += count;
  if (count != size) {
    ending_ = {Ending::kTruncated, fmt::format("truncated at byte {}, inside a record", offset_)};
  }
  return count == size;
}

std::optional<Record> RecordReader::next() {
  if (ending_.kind != Ending::kComplete) return std::nullopt;
  const std::uint64_t start = offset_;
  const auto corrupt = [&](const std::string& cause) {
    ending_ = {Ending::kCorrupt, fmt::format("corrupt at byte {}: {}", start, cause)};
    return std::nullopt;
  };
  char head[kRecordHeadBytes];
  if (!read_all(head, sizeof head)) {
    if (offset_ == start) ending_ = {};
    return std::nullopt;
  }
  if (load<std::uint32_t>(head + 5) != head_checksum(head)) {
    return corrupt("the length of a record fails its checksum");
  }
  const std::size_t length = load<std::uint32_t>(head + 1);
  if (length > kRecordBytesMax) {
    return corrupt(
        fmt::format("a record has {} bytes, and the limit is {} MiB", length, kRecordBytesMax >> 20));
  }
  Record record{.kind = static_cast<RecordKind>(head[0])};
  // Grow the buffer as bytes arrive, so that a forged length cannot make us allocate much.
  while (record.body.size() < length) {
    const std::size_t have = record.body.size();
    record.body.resize(std::min(length, std::max<std::size_t>(4 * have, 1 << 20)));
    if (!read_all(&record.body[have], record.body.size() - have)) return std::nullopt;
  }
  if (!read_all(reinterpret_cast<char*>(&record.checksum), sizeof record.checksum)) return std::nullopt;
  if (record.checksum != body_checksum(record.kind, record.body)) {
    return corrupt(fmt::format("a record of {} bytes fails its checksum", length));
  }
  return record;
}

}  // namespace sametick::harness
