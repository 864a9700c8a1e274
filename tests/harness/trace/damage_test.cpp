#include <fmt/format.h>

#include "trace/keyframe_sample.hpp"
#include "trace/trace.pb.h"
#include "traces.hpp"

namespace sametick::harness::test {
namespace {

// A header, three chunks of two ticks, an index and a footer.
class Damage : public testing::Test {
 protected:
  // What can be read when the bytes before `offset` are sound, and how the message must end.
  void expect_ticks_before(std::size_t offset, const WholeTrace& read) {
    EXPECT_EQ(read.refused, offset < records_[0].end);
    if (read.refused) return;
    std::size_t ticks = 0;
    for (const PlacedRecord& each : records_)
      ticks += each.record.kind == RecordKind::kChunk && each.end <= offset ? 2 : 0;
    ASSERT_EQ(read.ticks.size(), ticks);
    EXPECT_THAT(read.ending.message,
                testing::EndsWith(ticks == 0 ? "no tick can be read"
                                             : fmt::format("the last good tick is {}", 4 + ticks)));
    if (ticks != 0) expect_same_tick(trace_.header.schema, read.ticks.back(), trace_.ticks[ticks - 1]);
  }

  [[nodiscard]] std::string with_records(const std::vector<int>& indices) const {
    std::string bytes(kTraceMagic);
    for (const int index : indices)
      bytes += bytes_.substr(records_[index].start, records_[index].end - records_[index].start);
    return bytes;
  }

  WholeTrace trace_ = sample_trace();
  std::string bytes_ = bytes_of_trace(trace_, 2);
  std::vector<PlacedRecord> records_ = records_of(bytes_);
};

TEST_F(Damage, ACutAtAnyByteIsTruncatedThere) {
  for (std::size_t size = 0; size < bytes_.size() && !HasFailure(); ++size) {
    SCOPED_TRACE(size);
    const WholeTrace read = read_whole(bytes_.substr(0, size));
    EXPECT_THAT(read.ending.message, testing::ContainsRegex(fmt::format("truncated at byte {}[,:]", size)));
    EXPECT_TRUE(read.refused || read.ending.kind == Ending::kTruncated);
    expect_ticks_before(size, read);
  }
}

TEST_F(Damage, AnyFlippedBitIsCorruptAtItsRecord) {
  for (std::size_t bit = 0; bit < 8 * bytes_.size() && !HasFailure(); ++bit) {
    SCOPED_TRACE(testing::Message() << "bit " << bit);
    const std::size_t offset = bit / 8;
    std::string flipped = bytes_;
    flipped[offset] ^= static_cast<char>(1 << bit % 8);
    std::size_t place = offset;
    for (const PlacedRecord& each : records_) place = each.start <= offset ? each.start : place;
    const WholeTrace read = read_whole(flipped);
    EXPECT_TRUE(looks_like_trace(flipped));
    EXPECT_EQ(read.ending.kind, Ending::kCorrupt);
    EXPECT_THAT(read.ending.message, HasSubstr(fmt::format("corrupt at byte {}:", place)));
    expect_ticks_before(offset, read);
  }
}

TEST_F(Damage, RecordsCannotBeDroppedRepeatedOrMoved) {
  EXPECT_EQ(with_records({0, 1, 2, 3, 4, 5}), bytes_);
  const std::vector<std::vector<int>> orders = {{0, 1, 3, 4, 5},       {0, 1, 2, 4, 5},      {0, 1, 2, 3, 5},
                                                {0, 1, 2, 2, 3, 4, 5}, {0, 1, 3, 2, 4, 5},   {1, 2, 3, 4, 5},
                                                {0, 1, 2, 3, 4, 5, 5}, {0, 0, 1, 2, 3, 4, 5}};
  for (const std::vector<int>& order : orders) {
    const Ending ending = read_whole(with_records(order)).ending;
    EXPECT_EQ(ending.kind, Ending::kCorrupt);
    EXPECT_THAT(ending.message, HasSubstr("corrupt at byte"));
  }
}

TEST_F(Damage, ChunksOfAnotherTraceDoNotFit) {
  trace_.ticks[0].digest = 1;
  const std::string other = bytes_of_trace(trace_, 2);
  const std::string spliced = bytes_.substr(0, records_[2].start) + other.substr(records_of(other)[2].start);
  EXPECT_THAT(read_whole(spliced).ending.message, HasSubstr("does not follow the one before it"));
}

TEST_F(Damage, TheIndexMustNameKeyframesInOrder) {
  const auto message_with = [&](const std::vector<std::uint64_t>& ticks,
                                const std::vector<std::uint64_t>& offsets) {
    StringSink sink;
    sink.write(with_records({0, 1, 2, 3}));
    pb::Index index;
    index.set_previous(records_[3].record.checksum);
    for (const std::uint64_t tick : ticks) index.add_ticks(tick);
    for (const std::uint64_t offset : offsets) index.add_offsets(offset);
    pb::Footer footer;
    footer.ParseFromString(records_[5].record.body);
    footer.set_previous(write_record(sink, RecordKind::kIndex, index.SerializeAsString()));
    write_record(sink, RecordKind::kFooter, footer.SerializeAsString());
    return read_whole(sink.bytes).ending.message;
  };
  const std::uint64_t first = records_[1].start;
  EXPECT_EQ(message_with({5}, {first}), "");
  EXPECT_EQ(message_with({}, {}), "");
  EXPECT_THAT(message_with({6}, {first}), HasSubstr("an entry of the index is no keyframe"));
  EXPECT_THAT(message_with({5}, {first + 1}), HasSubstr("is no keyframe"));
  EXPECT_THAT(message_with({5}, {0}), HasSubstr("is no keyframe"));
  EXPECT_THAT(message_with({5}, {}), HasSubstr("one offset for each tick"));
  EXPECT_THAT(message_with({5, 5}, {first, first}), HasSubstr("do not ascend"));
}

TEST(KeyframeSample, NeverDeniesAKeyframeThatItDropped) {
  KeyframeSample sample(4);
  for (Tick count = 1; count <= 40; ++count) {
    sample.add({10 * count, 100 * count});
    ASSERT_LE(sample.kept().size(), 4U);
    for (Tick each = 1; each <= count; ++each) {
      ASSERT_TRUE(sample.may_have({10 * each, 100 * each}));
      ASSERT_FALSE(sample.may_have({5, 100 * each}));
    }
    ASSERT_EQ(sample.may_have({15, 150}), count > 4);
    ASSERT_FALSE(sample.may_have({10 * count + 1, 100 * count + 1}));
  }
}

TEST_F(Damage, BytesAfterTheFooterAreCorrupt) {
  EXPECT_EQ(read_whole(bytes_ + "\n").ending.message,
            fmt::format(
                "the trace is corrupt at byte {}: there are bytes after its footer; the last good tick is 10",
                bytes_.size()));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(Damage, ConvertedLineEndsAreNamed) {
  const std::string to_unix = replaced(bytes_, "\r\n", "\n");
  for (const std::string& bytes : {to_unix, replaced(to_unix, "\n", "\r\n"), replaced(bytes_, "\n", "\r\n"),
                                   replaced(to_unix, "\n", "\r"), replaced(bytes_, "\r", "\n")}) {
    EXPECT_TRUE(looks_like_trace(bytes));
    EXPECT_THAT(read_whole(bytes).ending.message, HasSubstr("its line ends were converted"));
  }
}

TEST_F(Damage, ConversionToATextEncodingIsNamed) {
  std::string utf16 = "\xff\xfe";
  for (const char byte : bytes_) utf16 += {byte, '\0'};
  for (const std::string& bytes : {utf16, "\xef\xbf\xbd" + bytes_.substr(1)}) {
    EXPECT_TRUE(looks_like_trace(bytes));
    EXPECT_THAT(read_whole(bytes).ending.message, HasSubstr("converted to a text encoding"));
  }
}

TEST(NoTrace, AGitLfsPointerIsNamed) {
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 900\n";
  EXPECT_TRUE(looks_like_trace(pointer));
  EXPECT_EQ(read_whole(pointer).ending.message,
            "a.trace: this is a Git LFS pointer, not a trace; run `git lfs pull`");
}

TEST(NoTrace, ALogIsNotTakenForOne) {
  const std::string log = "sametick log\ntick,hash\n1,ab\n";
  EXPECT_FALSE(looks_like_trace(log));
  EXPECT_EQ(read_whole(log).ending.message, "a.trace: this is not a sametick trace");
}

}  // namespace
}  // namespace sametick::harness::test
