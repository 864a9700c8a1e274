// The digest by itself, on plain arrays shown as tables.
#include <benchmark/benchmark.h>

#include <vector>

#include "base/random.hpp"
#include "state/hash.hpp"
#include "state/page.hpp"
#include "state/state_view.hpp"

namespace sametick::harness {
namespace {

// A component of 4-byte fields, in rows that may have padding.
struct Array {
  std::size_t fields;
  std::size_t stride;
  std::vector<std::uint32_t> words;
  std::vector<sametick_column> columns;
};

class Arrays {
 public:
  Arrays(std::size_t entities, std::vector<Array> arrays) : entities_(entities), arrays_(std::move(arrays)) {
    SeededRandom random(1);
    builder_.declare_dense_ids();
    for (Array& array : arrays_) {
      const auto component = builder_.declare_component(std::to_string(&array - arrays_.data()), 0);
      array.words.resize(entities * array.stride);
      for (std::uint32_t& word : array.words) word = static_cast<std::uint32_t>(random.next());
      for (std::size_t f = 0; f < array.fields; ++f) {
        builder_.declare_field(component, std::to_string(f), SAMETICK_U32, 1, 0);
        array.columns.push_back({&array.words[f], array.stride * 4});
      }
    }
  }

  void measure(benchmark::State& bench, const std::uint64_t* present, const std::uint64_t* changed) {
    StateView view(builder_.schema(), builder_.fields());
    const auto show = [&] {
      view.begin({.trust_stamps = true});
      sametick_component component = 0;
      for (const Array& array : arrays_) {
        view.put_table({sizeof(sametick_table), component++, entities_, array.columns.data(), array.fields,
                        nullptr, 0, present, nullptr, changed});
      }
      view.end();
    };
    show();
    for ([[maybe_unused]] auto each : bench) show();
    bench.SetItemsProcessed(bench.iterations() * static_cast<std::int64_t>(entities_));
  }

 private:
  std::size_t entities_;
  std::vector<Array> arrays_;
  SchemaBuilder builder_;
};

std::size_t entities_of(const benchmark::State& bench) { return static_cast<std::size_t>(bench.range(0)); }

// The four components of `drift`, of which this many hundredths are written, side by side.
void show_written(benchmark::State& bench, std::size_t percent) {
  const std::size_t entities = entities_of(bench);
  std::vector<std::uint64_t> changed(entities / kPageRows / 64 + 1);
  const std::size_t first = (entities - entities * percent / 100) / 2;
  for (std::size_t row = first; row < first + entities * percent / 100; ++row) {
    changed[row / kPageRows / 64] |= std::uint64_t{1} << (row / kPageRows % 64);
  }
  Arrays(entities, {{3, 3}, {3, 3}, {2, 2}, {8, 8}}).measure(bench, nullptr, changed.data());
}

// One component of 12 bytes.
void show_layout(benchmark::State& bench, std::size_t stride, std::uint64_t percent_present) {
  SeededRandom random(2);
  std::vector<std::uint64_t> present(entities_of(bench) / 64 + 1);
  for (std::size_t row = 0; row < entities_of(bench); ++row) {
    if (random.below(100) < percent_present) present[row / 64] |= std::uint64_t{1} << (row % 64);
  }
  Arrays(entities_of(bench), {{3, stride}}).measure(bench, present.data(), nullptr);
}

// The least that show_layout could cost.
void hash_pages(benchmark::State& bench, const HashKernel& kernel) {
  const std::vector<char> rows(entities_of(bench) * 12, 1);
  for ([[maybe_unused]] auto each : bench) {
    for (std::size_t at = 0; at + 12 * kPageRows <= rows.size(); at += 12 * kPageRows) {
      benchmark::DoNotOptimize(kernel.hash(&rows[at], 12 * kPageRows));
    }
  }
}

BENCHMARK_CAPTURE(show_written, all, 100)->Arg(100'000);
BENCHMARK_CAPTURE(show_written, one_percent, 1)->Arg(100'000);
BENCHMARK_CAPTURE(show_layout, packed, 3, 100)->Arg(100'000);
BENCHMARK_CAPTURE(show_layout, padded, 4, 100)->Arg(100'000);
BENCHMARK_CAPTURE(show_layout, present_90, 3, 90)->Arg(100'000);
BENCHMARK_CAPTURE(show_layout, present_50, 3, 50)->Arg(100'000);
BENCHMARK_CAPTURE(show_layout, present_10, 3, 10)->Arg(100'000);
BENCHMARK_CAPTURE(hash_pages, portable, hash_kernels().front())->Arg(100'000);
BENCHMARK_CAPTURE(hash_pages, widest, hash_kernels().back())->Arg(100'000);

}  // namespace
}  // namespace sametick::harness
