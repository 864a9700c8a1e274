// Measures the tick cost of a scenario, on one build or on two.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/result.hpp"
#include "launch/describe.hpp"

namespace sametick::harness {

// One build, and the scenario as that build understands it.
struct Contender {
  Launcher launcher;
  Prepared prepared;
};

struct BenchOptions {
  std::uint32_t repetitions = 12;
  std::uint32_t workers = 1;
  std::optional<double> max_regression_percent;
  std::function<void(double share)> on_progress = [](double /*share*/) {};
};

[[nodiscard]] BenchResult bench(const Contender& own, const std::optional<Contender>& other,
                                const BenchOptions& options);

// A quick look, for a report page. Empty if the run fails, which the page has other ways to tell.
[[nodiscard]] std::vector<SystemCost> sample_system_costs(const Contender& contender);

// Makes one run, and gives each tick, system and digest with its name and its times.
void profile(const Contender& contender, std::uint32_t workers,
             const std::function<void(const std::string& name, Tick tick, std::uint64_t begin_ns,
                                      std::uint64_t length_ns)>& visit);

}  // namespace sametick::harness
