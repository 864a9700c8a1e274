// Engines behind the C API that are hard on `verify`. Each set-up is counted in the file that COUNT_SETUPS
// names.
#include <cstdio>
#include <cstdlib>
#include <sametick/engine.hpp>
#include <string>
#include <vector>

namespace {
using namespace sametick::engine;

void count_setup() {
  const char* path = std::getenv("COUNT_SETUPS");
  if (std::FILE* file = path != nullptr ? std::fopen(path, "a") : nullptr) {
    std::fputc('.', file);
    std::fclose(file);
  }
}

class Wide {
 public:
  explicit Wide(Run run) {
    count_setup();
    for (std::size_t index = 0; index < kComponents; ++index)
      fields_.push_back(
          run.schema().global<std::uint32_t>(("Part" + std::to_string(index)).c_str(), "value"));
    for (std::size_t index = 0; index < kPhases; ++index)
      phases_.push_back(run.phase({.name = ("Step" + std::to_string(index)).c_str()}));
  }

  void tick(Run run) {
    for (std::size_t index = 0; index < kPhases; ++index) {
      const PhaseScope scope = run.enter(phases_[index]);
      values_[index] = values_[index] * 3 + 1;
      values_[kComponents - 1 - index] += values_[index];
    }
  }
  void show(State state) const {
    for (std::size_t index = 0; index < kComponents; ++index) state.put(fields_[index], 0, values_[index]);
  }
  void save(Writer out) const { out.write(values_); }
  void load(Reader in) { in.read(values_); }

 private:
  static constexpr std::size_t kComponents = 500;
  static constexpr std::size_t kPhases = 300;
  std::vector<Field<std::uint32_t>> fields_;
  std::vector<sametick_phase> phases_;
  std::vector<std::uint32_t> values_ = std::vector<std::uint32_t>(kComponents);
};

class Churn {
 public:
  explicit Churn(Run run) : field_(run.schema().global<std::uint64_t>("Churn", "sum")), sum_(run.seed()) {
    count_setup();
  }

  void tick(Run /*run*/) {
    std::uint64_t* held[100];
    for (int round = 0; round < 2000; ++round) {
      for (std::size_t index = 0; index < std::size(held); ++index) {
        held[index] = static_cast<std::uint64_t*>(std::malloc(16 + index % 8 * 16));
        *held[index] = sum_ + index;
      }
      for (std::uint64_t* block : held) {
        sum_ = sum_ * 3 + *block;
        std::free(block);
      }
    }
  }
  void show(State state) const { state.put(field_, 0, sum_); }
  void save(Writer out) const { out.write(sum_); }
  void load(Reader in) { in.read(sum_); }

 private:
  Field<std::uint64_t> field_;
  std::uint64_t sum_;
};

const Simulation<Wide> kWide("wide", "500 components and 300 phases");
const Simulation<Churn> kChurn("churn", "200,000 allocations a tick");

}  // namespace
