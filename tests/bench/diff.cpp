// Comparing two traces of digests, beside the least that it takes to read them.
#include "compare/diff.hpp"

#include <benchmark/benchmark.h>

#include "base/files.hpp"
#include "state/hash.hpp"
#include "trace/compression.hpp"
#include "trace/container.hpp"
#include "trace/magic.hpp"
#include "trace/messages.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness {
namespace {

class TwoTraces {
 public:
  TwoTraces(const benchmark::State& bench, bool diverge_halfway) {
    const auto ticks = static_cast<Tick>(bench.range(0));
    write(paths[0], ticks, ticks);
    write(paths[1], ticks, diverge_halfway ? ticks / 2 : ticks);
  }

  TempFolder folder;
  std::vector<std::string> paths = {folder.path() + "/a.trace", folder.path() + "/b.trace"};

 private:
  static void write(const std::string& path, Tick ticks, Tick divergence) {
    OutputFile file(path);
    TraceWriter writer(file, {});
    for (Tick tick = 0; tick < ticks; ++tick) {
      writer.add({.tick = tick, .digest = chain(tick >= divergence ? 1 : 0, tick)});
    }
    writer.finish();
  }
};

// Checks each record and decompresses its blocks, but looks at no tick.
void read_and_decompress(const std::string& path) {
  InputFile file(path);
  file.seek(kTraceMagic.size());
  RecordReader records(file);
  BlockDecompressor blocks;
  ChunkMessage chunk;
  while (const std::optional<Record> record = records.next()) {
    if (record->kind != RecordKind::kChunk || !parse(record->body, chunk)) continue;
    benchmark::DoNotOptimize(blocks.decompress(chunk.details, chunk.details_size));
  }
}

void read_both(benchmark::State& bench) {
  const TwoTraces traces(bench, false);
  for ([[maybe_unused]] auto each : bench) {
    for (const std::string& path : traces.paths) read_and_decompress(path);
  }
  bench.counters["bytes_a_tick"] =
      static_cast<double>(size_of_file(traces.paths[0])) / static_cast<double>(bench.range(0));
}

void diff_both(benchmark::State& bench, bool diverge_halfway) {
  const TwoTraces traces(bench, diverge_halfway);
  for ([[maybe_unused]] auto each : bench) {
    const Status status = diff_files(traces.paths, {}).status;
    if (status != (diverge_halfway ? Status::kFail : Status::kPass))
      return bench.SkipWithError("wrong verdict");
  }
}

BENCHMARK(read_both)->Name("diff_digests/read")->Arg(1'000'000);
BENCHMARK_CAPTURE(diff_both, agreeing, false)->Name("diff_digests/sametick")->Arg(1'000'000);
BENCHMARK_CAPTURE(diff_both, diverging, true)->Name("diff_digests/sametick_diverging")->Arg(1'000'000);

}  // namespace
}  // namespace sametick::harness
