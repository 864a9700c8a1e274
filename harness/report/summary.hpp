// What a whole suite or benchmark comes to, in words that every report shares. All of it is printable.
#pragma once

#include <string>
#include <vector>

#include "report/diagnostic.hpp"
#include "report/table.hpp"
#include "report/tally.hpp"

namespace sametick::harness {

// "12 scenarios: 11 passed, 1 failed"
[[nodiscard]] std::string suite_headline(const SuiteResult& suite, const Tally& tally);
[[nodiscard]] std::vector<Remark> suite_warnings(const Tally& tally);
// A line for each reason to skip a check, or one line for all.
enum class Skips : std::uint8_t { kListed, kFolded };
// What was covered, skipped, waived and left out; then goldens, notes and the suite's own errors.
[[nodiscard]] std::vector<Remark> suite_remarks(const SuiteResult& suite, const Tally& tally,
                                                Skips skips = Skips::kListed);
// The same for one result: its warnings, waivers and what is left out.
[[nodiscard]] std::vector<Remark> scenario_remarks(const ScenarioTally& scenario);
// The findings of a group's first seed, and in a sweep the seeds that they stand for.
[[nodiscard]] std::vector<Diagnostic> diagnose_group(const ScenarioResult& first, const FailureGroup& group,
                                                     const Tally& tally);

// "seed 7, 600 ticks, 5 repetitions"
[[nodiscard]] std::string bench_method(const BenchResult& result);
// A header, then the tick, its systems, the digest and the rest. Not printable yet.
[[nodiscard]] Table cost_table(const BenchResult& result);

}  // namespace sametick::harness
