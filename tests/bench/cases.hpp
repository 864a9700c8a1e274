// Registers cases as WORK/IMPLEMENTATION/ENTITIES.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>

namespace bench {

inline constexpr std::initializer_list<std::size_t> kSizes = {10'000, 100'000, 1'000'000};
inline constexpr std::size_t kMatchingPercents[] = {90, 50, 10, 1};

// Runs work that an iteration needs but that is not being measured.
struct Pause {
  template <class Work>
  void operator()(Work work) const {
    if (state != nullptr) state->PauseTiming();
    work();
    if (state != nullptr) state->ResumeTiming();
  }

  benchmark::State* state;
};

// Makes one subject of each size, when a case first needs it. Copies share them, and they are kept between
// repetitions, as some take longer to make than to measure.
template <class Make>
auto subjects(Make make) {
  using Made = std::map<std::size_t, decltype(make(0))>;
  return [make, made = std::make_shared<Made>()](std::size_t entities) -> auto& {
    auto& subject = (*made)[entities];
    if (subject == nullptr) subject = make(entities);
    return *subject;
  };
}

// `measure(subject, pause)` does one iteration.
template <class Subjects, class Measure>
void add_case(const std::string& name, const Subjects& of_size, Measure measure,
              std::initializer_list<std::size_t> sizes = kSizes) {
  for (const std::size_t entities : sizes) {
    const auto run = [=](benchmark::State& state) {
      auto& subject = of_size(entities);
      measure(subject, Pause{nullptr});  // Another case has had the cache.
      for ([[maybe_unused]] auto each : state) {
        measure(subject, Pause{&state});
        benchmark::ClobberMemory();
      }
    };
    benchmark::RegisterBenchmark((name + '/' + std::to_string(entities)).c_str(), run)
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace bench
