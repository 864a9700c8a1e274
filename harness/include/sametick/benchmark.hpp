// SAMETICK_BENCHMARK("scenarios/drift.toml"); makes a scenario a Google Benchmark case. An iteration is one
// whole run, of which only the ticks are timed. Link your simulations into the benchmark program.
#pragma once

#include <benchmark/benchmark.h>
#include <sametick/sametick.h>

#include <cstdint>

namespace sametick::detail {

inline void benchmark_scenario(benchmark::State& state, const char* file) {
  std::uint64_t ticks = 0;
  double seconds = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    std::uint64_t nanoseconds = 0;
    if (sametick_time_scenario(file, &ticks, &nanoseconds) != SAMETICK_OK) {
      state.SkipWithError(sametick_last_error());
      break;
    }
    state.SetIterationTime(static_cast<double>(nanoseconds) / 1e9);
    seconds += static_cast<double>(nanoseconds) / 1e9;
  }
  if (ticks > 0)
    state.counters["tick_seconds"] = {seconds / static_cast<double>(ticks),
                                      benchmark::Counter::kAvgIterations};
}

}  // namespace sametick::detail

#define SAMETICK_JOIN_(a, b) a##b
#define SAMETICK_NUMBERED_(name, number) SAMETICK_JOIN_(name, number)
#define SAMETICK_BENCHMARK(file)                                                         \
  [[maybe_unused]] static auto* const SAMETICK_NUMBERED_(kSametickBenchmark, __LINE__) = \
      benchmark::RegisterBenchmark(file, sametick::detail::benchmark_scenario, file) -> UseManualTime()
