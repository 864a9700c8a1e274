#include "trace/trace_reader.hpp"

#include <fmt/format.h>

#include <new>

#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/chunk_decoder.hpp"
#include "trace/container.hpp"
#include "trace/keyframe_sample.hpp"
#include "trace/limits.hpp"
#include "trace/magic.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr const char* kOutOfMemory = "reading it needs more memory than there is";
constexpr std::size_t kKeyframesRemembered = 16 * kIndexEntriesMax;

class TraceReader final : public TickSource {
 public:
  TraceReader(ByteSource& source, std::string name, ReadOptions options, std::unique_ptr<ByteSource> owned)
      : owned_(std::move(owned)),
        source_(source),
        name_(std::move(name)),
        records_(source, kTraceMagic.size()),
        header_(read_header()),
        decoder_(header_, options.state) {}

  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const TraceHeader& header() const override { return header_; }
  [[nodiscard]] const Ending& ending() const override { return ending_; }

  const TickRecord* next() override {
    if (ended_) return nullptr;
    try {
      if (!decoder_.has_ticks() && !open_chunk()) return nullptr;
      const TickRecord& record = decoder_.next();
      ++ticks_;
      return &record;
    } catch (const IoError&) {
      throw;
    } catch (const InputError& error) {
      end_corrupt(error.what());
    } catch (const std::bad_alloc&) {
      end({Ending::kCorrupt, fmt::format("too large at byte {}: {}", record_offset_, kOutOfMemory)});
    }
    return nullptr;
  }

  [[nodiscard]] std::string_view bare_digests(std::size_t most) const override {
    return ended_ ? std::string_view() : decoder_.bare_digests(most);
  }
  void skip_bare(std::size_t ticks) override {
    decoder_.skip_bare(ticks);
    ticks_ += ticks;
  }

 private:
  TraceHeader read_header() {
    if (const auto fault = read_magic(source_)) throw InputError(name_, *fault);
    const std::optional<Record> record = next_record("header");
    if (!record) throw InputError(name_, ending_.message);
    try {
      check_limit(record->body.size(), kHeaderBytesMax, "bytes in the trace's header");
      TraceHeader header;
      if (record->kind != RecordKind::kHeader || !parse(record->body, header)) {
        throw InputError(fmt::format("the trace is corrupt at byte {}: it has no header", record_offset_));
      }
      previous_ = record->checksum;
      return header;
    } catch (const InputError& error) {
      throw InputError(name_, error.what());
    } catch (const std::bad_alloc&) {
      throw InputError(name_, kOutOfMemory);
    }
  }

  std::optional<Record> next_record(const char* awaited) {
    record_offset_ = records_.offset();
    std::optional<Record> record = records_.next();
    if (record) return record;
    if (records_.ending().kind == Ending::kComplete) {
      end({Ending::kTruncated,
           fmt::format("truncated at byte {}, before its {}", records_.offset(), awaited)});
    } else {
      end(records_.ending());
    }
    return std::nullopt;
  }

  template <class Message>
  void parse_linked(const Record& record, RecordKind kind, Message& message) {
    if (record.kind != kind) malformed("a record is of a kind that does not belong there");
    if (!parse(record.body, message)) malformed("a record cannot be parsed");
    if (message.previous != previous_) {
      malformed("a record does not follow the one before it, so some are missing, repeated or out of order");
    }
    previous_ = record.checksum;
  }

  bool open_chunk() {
    const std::optional<Record> record = next_record(
        header_.is_from_recorder() ? "footer, as when the game is killed or its recorder loses a tick"
                                   : "footer");
    if (!record) return false;
    if (record->kind == RecordKind::kIndex) {
      read_end(*record);
      return false;
    }
    parse_linked(*record, RecordKind::kChunk, chunk_);
    if (ticks_ == 0) first_tick_ = chunk_.first_tick;
    if (ticks_ == 0 && !chunk_.keyframe) malformed("the first chunk is not a keyframe");
    if (chunk_.first_tick < first_tick_ || chunk_.first_tick - first_tick_ != ticks_) {
      malformed("a chunk does not begin with the next tick");
    }
    decoder_.open(chunk_);
    if (chunk_.keyframe) keyframes_.add({chunk_.first_tick, record_offset_});
    return true;
  }

  void check_index(const IndexMessage& index) const {
    check_limit(index.ticks.size(), kIndexEntriesMax, "entries in the index");
    if (index.ticks.size() != index.offsets.size()) malformed("the index has not one offset for each tick");
    for (std::size_t i = 0; i < index.ticks.size(); ++i) {
      if (!keyframes_.may_have({index.ticks[i], index.offsets[i]}))
        malformed("an entry of the index is no keyframe");
      if (i > 0 && (index.ticks[i] <= index.ticks[i - 1] || index.offsets[i] <= index.offsets[i - 1]))
        malformed("the entries of the index do not ascend");
    }
  }

  void read_end(const Record& index_record) {
    const std::uint64_t index_offset = record_offset_;
    IndexMessage index;
    parse_linked(index_record, RecordKind::kIndex, index);
    check_index(index);
    const std::optional<Record> record = next_record("footer");
    if (!record) return;
    FooterMessage footer;
    parse_linked(*record, RecordKind::kFooter, footer);
    if (footer.ticks != ticks_ || footer.index_offset != index_offset) {
      malformed("the footer disagrees with what comes before it");
    }
    record_offset_ = records_.offset();
    if (char extra = 0; source_.read(&extra, 1) != 0) malformed("there are bytes after its footer");
    ended_ = true;
  }

  void end(const Ending& damage) {
    ended_ = true;
    ending_ = {damage.kind, "the trace is " + damage.message};
    ending_.message += ticks_ == 0 ? "; no tick can be read"
                                   : fmt::format("; the last good tick is {}", first_tick_ + ticks_ - 1);
  }

  void end_corrupt(const char* cause) {
    end({Ending::kCorrupt, fmt::format("corrupt at byte {}: {}", record_offset_, cause)});
  }

  std::unique_ptr<ByteSource> owned_;
  ByteSource& source_;
  std::string name_;
  RecordReader records_;
  std::uint64_t record_offset_ = 0;
  std::uint64_t previous_ = 0;
  Tick first_tick_ = 0;
  std::uint64_t ticks_ = 0;
  bool ended_ = false;
  Ending ending_;
  TraceHeader header_;  // Reading it uses all of the above.
  ChunkMessage chunk_;
  ChunkDecoder decoder_;
  KeyframeSample keyframes_{kKeyframesRemembered};
};

}  // namespace

std::unique_ptr<TickSource> open_trace(const std::string& path, ReadOptions options) {
  auto file = std::make_unique<InputFile>(path);
  ByteSource& source = *file;
  return std::make_unique<TraceReader>(source, path, options, std::move(file));
}

std::unique_ptr<TickSource> read_trace(ByteSource& source, const std::string& name, ReadOptions options) {
  return std::make_unique<TraceReader>(source, name, options, nullptr);
}

}  // namespace sametick::harness
