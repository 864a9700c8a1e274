// What a suite adds up to. Its size follows the scenarios and the kinds of failure, never the seeds.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

void for_each_scenario(const SuiteResult& suite, const std::function<void(const ScenarioResult&)>& visit);

// The same for the seeds of one scenario that ended in the same way: with the same causes and first field.
[[nodiscard]] std::string kind_of(const ScenarioResult& result);

struct Counts {
  std::uint64_t passed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t failed = 0;
  std::uint64_t errors = 0;
  void add(Status status);
  [[nodiscard]] std::uint64_t total() const { return passed + skipped + failed + errors; }
  [[nodiscard]] Status worst() const;
  // "3 passed, 1 failed"
  [[nodiscard]] std::string text() const;
};

struct CheckTally {
  std::string name;
  Counts counts;
  bool waived = false;
  std::string reason;        // Of the first seed that has one; likewise the others.
  std::string turned_on_by;  // What would make it run, if it was skipped.
  std::string covered;
  std::string explained_by;
};

// The seeds of one scenario that failed in the same way.
struct FailureGroup {
  std::string kind;
  std::string what;  // "order, first in Velocity.y"
  std::uint64_t count = 0;
  std::vector<std::string> seeds;  // The first few.
  // "order, first in Velocity.y: seeds 3, 7 and 12 more"
  [[nodiscard]] std::string text() const;
};

struct ScenarioTally {
  std::string name;
  std::uint64_t first_seed = 0;
  Counts counts;
  std::vector<CheckTally> checks;
  std::vector<FailureGroup> failures;
  std::vector<std::string> warnings;
  std::vector<std::string> left_out;
  std::optional<Verdict> verdict;
  std::string change;
  std::string action;
};

struct Tally {
  explicit Tally(const SuiteResult& suite);
  // Visits the first seed of each group of failures.
  void for_each_failure(const SuiteResult& suite,
                        const std::function<void(const ScenarioResult&, const FailureGroup&)>& visit) const;

  std::vector<ScenarioTally> scenarios;
  std::vector<CheckTally> checks;  // Over all scenarios.
  Counts counts;
  std::uint64_t runs = 0;  // Besides the baselines.
  std::uint64_t ticks = 0;
  bool is_sweep = false;  // Whether a scenario has more than one seed.
};

}  // namespace sametick::harness
