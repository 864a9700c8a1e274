// Traces whose checksums are right and whose content is not.
#include <sys/resource.h>

#include <cstdio>

#include "trace/chunk_writer.hpp"
#include "trace/compression.hpp"
#include "trace/limits.hpp"
#include "trace/trace.pb.h"
#include "trace/wire.hpp"
#include "traces.hpp"

namespace sametick::harness::test {
namespace {

class Forged : public testing::Test {
 protected:
  Forged() { forge(true); }

  // The sample as one chunk, with plain blocks.
  void forge(bool dense_ids) {
    const std::vector<PlacedRecord> records = records_of(bytes_of_trace(sample_trace(dense_ids)));
    header_.ParseFromString(records[0].record.body);
    chunk_.ParseFromString(records[1].record.body);
    chunk_.clear_previous();
    BlockDecompressor blocks;
    chunk_.set_details(std::string(blocks.decompress(chunk_.details(), chunk_.details_size())));
    chunk_.set_states(std::string(blocks.decompress(chunk_.states(), chunk_.states_size())));
    chunk_.clear_details_size();
    chunk_.clear_states_size();
  }

  // What is given is appended to the header's and the chunk's messages.
  [[nodiscard]] std::string bytes(const std::string& in_header = {}, const std::string& in_chunk = {}) const {
    StringSink sink;
    ChunkWriter writer(sink, header_.SerializeAsString() + in_header);
    writer.add({5, 6, true, chunk_.SerializeAsString() + in_chunk});
    writer.finish();
    return sink.bytes;
  }
  [[nodiscard]] std::string message() const { return read_whole(bytes()).ending.message; }

  pb::Header header_;
  pb::Chunk chunk_;
};

TEST_F(Forged, UnknownFieldsAndComponentFlagsAreIgnored) {
  const std::string field_99 = "\x9a\x06\x03new";
  header_.mutable_schema()->mutable_components(0)->set_flags(1024);
  expect_same_ticks(read_whole(bytes(field_99, field_99)), sample_trace());
}

TEST_F(Forged, WhatIsNewerIsRefusedByName) {
  header_.add_required_features("holograms");
  EXPECT_EQ(message(), "a.trace: the trace needs the feature `holograms`; use a newer sametick");
  header_.set_digest_version(3);
  EXPECT_EQ(
      message(),
      "a.trace: the trace has digest version 3, and this sametick reads version 1; use a newer sametick");
  header_.set_container_version(2);
  EXPECT_THAT(message(),
              HasSubstr("has container version 2, and this sametick reads version 1; use a newer"));
}

TEST_F(Forged, AnInvalidHeaderIsRefused) {
  header_.mutable_phases(1)->set_group(2);
  EXPECT_THAT(message(), HasSubstr("a group that does not come before it"));
  auto& spawn = *header_.mutable_scenario()->add_edits();
  spawn.set_kind(1);
  spawn.set_count(std::uint64_t{1} << 40);
  EXPECT_THAT(message(), HasSubstr("1099511627776 entities in a spawn, and the limit is"));
  header_.mutable_schema()->mutable_components(1)->set_name("Unit");
  EXPECT_THAT(message(), HasSubstr("two components are named `Unit`"));
  header_.mutable_schema()->mutable_components(0)->mutable_fields(0)->set_type(15);
  EXPECT_THAT(message(), HasSubstr("unknown type 15"));
}

TEST_F(Forged, AnInvalidChunkIsCorrupt) {
  chunk_.mutable_states()->push_back('\0');
  EXPECT_THAT(message(), HasSubstr("holds more than its ticks; the last good tick is 9"));
  chunk_.mutable_details()->front() = 32;
  EXPECT_THAT(message(), HasSubstr("a tick has unknown flags; no tick can be read"));
  chunk_.set_first_tick(UINT64_MAX);
  EXPECT_THAT(message(), HasSubstr("more than 64 bits"));
  chunk_.mutable_digests()->resize(8 * (kChunkTicksMax + 1));
  EXPECT_THAT(message(), HasSubstr("4097 ticks in a chunk, and the limit is 4096"));
  chunk_.mutable_digests()->resize(9);
  EXPECT_THAT(message(), HasSubstr("whole number of ticks"));
  chunk_.set_keyframe(false);
  EXPECT_THAT(message(), HasSubstr("the first chunk is not a keyframe"));
}

TEST_F(Forged, AnyChangedByteOfABlockIsRefusedOrReadsAsValidState) {
  std::size_t refused = 0;
  const auto read_and_walk = [&] {
    const WholeTrace read = read_whole(bytes());
    refused += read.ending.kind == Ending::kCorrupt ? 1 : 0;
    for (const TickRecord& tick : read.ticks) {
      const std::optional<Model> model = model_if_any(read.header.schema, tick.state);
      EXPECT_TRUE(!model || model_of(read.header.schema, snapshot_of(read.header.schema, *model)) == *model);
    }
  };
  for (const bool dense_ids : {true, false}) {
    forge(dense_ids);
    for (std::string* block : {chunk_.mutable_details(), chunk_.mutable_states()}) {
      for (char& byte : *block) {
        byte ^= (&byte - block->data()) % 2 == 0 ? 1 : -1;
        read_and_walk();
        byte ^= (&byte - block->data()) % 2 == 0 ? 1 : -1;
      }
    }
  }
  EXPECT_GT(refused, 200U);
}

[[noreturn]] void read_under_caps(const std::string& bytes) {
  // Sanitizers reserve terabytes.
#ifndef SAMETICK_SANITIZED
  const rlimit memory{1 << 30, 1 << 30};
  const rlimit seconds{20, 20};
  if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CPU, &seconds) != 0) std::_Exit(3);
#endif
  const Ending ending = read_whole(bytes).ending;
  std::fputs(ending.message.c_str(), stderr);
  std::_Exit(ending.kind == Ending::kComplete ? 0 : 2);
}

void expect_refusal_under_caps(const std::string& bytes, const std::string& cause) {
  EXPECT_EXIT(read_under_caps(bytes), testing::ExitedWithCode(2), HasSubstr(cause));
}

// A zstd frame of zeros that does not state its size: 4 bytes for each 128 KiB.
std::string zeros_frame(std::uint64_t bytes) {
  constexpr std::uint32_t kBlockBytes = 128 << 10;
  std::string frame("\x28\xb5\x2f\xfd\x00\x38", 6);
  for (; bytes != 0; bytes -= kBlockBytes)
    append_fixed(frame, kBlockBytes << 3 | 2U | (bytes == kBlockBytes ? 1U : 0U));
  return frame;
}

TEST_F(Forged, AHugeDeclaredLengthIsRefusedUnderAMemoryCap) {
  const auto claiming = [](std::uint32_t length) {
    const std::string head = "\x01" + items(length);
    return std::string(kTraceMagic) + head + items(static_cast<std::uint32_t>(hash_bytes(head))) + "short";
  };
  expect_refusal_under_caps(claiming(UINT32_MAX), "a record has 4294967295 bytes, and the limit is 256 MiB");
  expect_refusal_under_caps(claiming(kRecordBytesMax), "truncated at byte 27");
}

TEST_F(Forged, AZstdBombIsRefusedUnderAMemoryCap) {
  constexpr std::uint64_t kBombBytes = std::uint64_t{16} << 30;
  chunk_.set_states(zeros_frame(kBombBytes));
  chunk_.set_states_size(kBombBytes);
  expect_refusal_under_caps(bytes(), "17179869184 bytes in a decompressed block, and the limit is");
  chunk_.set_states_size(1 << 20);
  expect_refusal_under_caps(bytes(), "does not decompress to the size that it states");
  chunk_.set_states(zeros_frame(kBlockBytesMax));
  chunk_.set_states_size(kBlockBytesMax);
  expect_refusal_under_caps(bytes(), "holds more than its ticks");
}

TEST_F(Forged, AHeaderOfMillionsOfEmptyMessagesIsRefusedUnderAMemoryCap) {
  std::string phases("\x32\x00", 2);
  while (phases.size() < kHeaderBytesMax / 2) phases += phases;
  expect_refusal_under_caps(bytes(phases), "bytes of memory in the trace's parsed header, and the limit is");
}

TEST_F(Forged, HugeCountsInsideABlockAreRefusedUnderAMemoryCap) {
  const auto with_details = [&](const std::string& start, std::uint64_t count) {
    chunk_.set_details(start);
    append_varint(*chunk_.mutable_details(), count);
    return bytes();
  };
  constexpr std::uint64_t kHuge = std::uint64_t{1} << 40;
  expect_refusal_under_caps(with_details("\x04", kHuge), "steps in one tick, and the limit is");
  expect_refusal_under_caps(with_details("\x04\x01\x01\x04", kHuge), "counts of random draws");
  expect_refusal_under_caps(with_details("\x10", kHuge), "ends in the middle of a tick");
  expect_refusal_under_caps(with_details("\x10\x01s", kHuge), "labels in a checkpoint, and the limit is");
}

}  // namespace
}  // namespace sametick::harness::test
