// Views of the result model.
#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

struct TextStyle {
  bool color = false;
  bool verbose = false;        // Every check of every scenario, with what it covered or why it was skipped.
  bool omits_changes = false;  // The findings of changed goldens, when the user is about to be offered them.
};

// Whether `review` found something that accepting would settle.
[[nodiscard]] bool is_acceptable_change(const ScenarioResult& result);

// The line that is printed as a scenario ends.
[[nodiscard]] std::string status_line(const ScenarioResult& result, TextStyle style);
// All the findings of one scenario.
[[nodiscard]] std::string details_text(const ScenarioResult& result, TextStyle style);

// For a suite: what follows the status lines. Warnings, then failures, then the summary.
void write_text(const SuiteResult& result, TextStyle style, ByteSink& out);
void write_text(const ComparisonResult& result, TextStyle style, ByteSink& out);
void write_text(const BenchResult& result, TextStyle style, ByteSink& out);

void write_json(const SuiteResult& result, ByteSink& out);
void write_json(const ComparisonResult& result, ByteSink& out);
void write_json(const BenchResult& result, ByteSink& out);

void write_junit(const SuiteResult& result, ByteSink& out);
void write_junit(const ComparisonResult& result, ByteSink& out);
void write_junit(const BenchResult& result, ByteSink& out);

void write_markdown(const SuiteResult& result, ByteSink& out);
void write_markdown(const ComparisonResult& result, ByteSink& out);
void write_markdown(const BenchResult& result, ByteSink& out);

void write_html(const SuiteResult& result, ByteSink& out);
void write_html(const ComparisonResult& result, ByteSink& out);
void write_html(const BenchResult& result, ByteSink& out);

}  // namespace sametick::harness
