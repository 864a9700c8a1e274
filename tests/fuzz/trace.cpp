// A trace. Checksums and zstd would stop nearly every mutation, so an input that does not begin as a trace is
// made into one: its parts are a header's message and then, for each chunk, its message and its two blocks.
#include "files.hpp"
#include "harness/scenario/game.hpp"
#include "trace/chunk_writer.hpp"
#include "trace/compression.hpp"
#include "trace/magic.hpp"
#include "trace/messages.hpp"

namespace sametick::fuzz {
namespace {

constexpr const char* kDenseTrace = "tests/harness/trace/version1-dense.trace";
constexpr const char* kArbitraryTrace = "tests/harness/trace/version1-arbitrary.trace";

std::string sealed(const std::vector<std::string>& parts) {
  StringSink sink;
  ChunkWriter writer(sink, parts[0]);
  Tick first = 0;
  Tick ticks = 0;
  for (std::size_t i = 1; i + 2 < parts.size(); i += 3) {
    ChunkMessage chunk;
    if (!parse(parts[i], chunk)) break;
    chunk.details = parts[i + 1];
    chunk.states = parts[i + 2];
    const std::size_t count = chunk.digests.size() / sizeof(std::uint64_t);
    if (ticks == 0) first = chunk.first_tick;
    writer.add({first + ticks, count, ticks == 0 || chunk.keyframe, serialize(chunk)});
    ticks += count;
  }
  writer.finish();
  return sink.bytes;
}

std::string unsealed(const std::string& trace) {
  StringSource source(trace.substr(kTraceMagic.size()));
  RecordReader records(source);
  std::string input = records.next()->body;
  BlockDecompressor blocks;
  for (auto record = records.next(); record->kind == RecordKind::kChunk; record = records.next()) {
    ChunkMessage chunk;
    if (!parse(record->body, chunk)) break;
    std::string plain;
    (plain += kDivider) += blocks.decompress(chunk.details, chunk.details_size);
    (plain += kDivider) += blocks.decompress(chunk.states, chunk.states_size);
    chunk.previous = {};
    chunk.details = {};
    chunk.details_size = {};
    chunk.states = {};
    chunk.states_size = {};
    ((input += kDivider) += serialize(chunk)) += plain;
  }
  return input;
}

// As `replay` does, before it runs the scenario that a trace holds.
void resolve_own_scenario(const std::string& path) try {
  TraceHeader header = open_source(path)->header();
  resolve_scenario(header.scenario, header.schema, test::game_params());
} catch (const InputError&) {
  return;
}

}  // namespace

bool try_input(std::string_view input) {
  const std::string path =
      saved("a", input.starts_with(kTraceMagic[0]) ? std::string(input) : sealed(parts_of(input)));
  const bool is_valid = inspect(path);
  resolve_own_scenario(path);
  const char* other = input.size() % 2 == 0 ? kDenseTrace : kArbitraryTrace;
  claim(diff(path, other) == diff(other, path), "the order of the files does not change the verdict");
  return is_valid;
}

std::vector<std::string> seeds() {
  const std::string dense = read_file(kDenseTrace, 1 << 20);
  const std::string arbitrary = read_file(kArbitraryTrace, 1 << 20);
  const std::string script = packed_header({test::game_schema(), test::load_text(test::kWholeScenario)});
  // An empty part at the end changes only which trace the input is compared with.
  const std::string more(kDivider);
  return {dense, unsealed(dense), unsealed(dense) + more, unsealed(arbitrary), unsealed(arbitrary) + more,
          script};
}

}  // namespace sametick::fuzz
