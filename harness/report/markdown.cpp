// A summary for a pull request. Users' text stands only in code spans and blocks, where it can be neither
// markup, nor a link, nor a mention.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

// A comment on GitHub holds 65,536 characters.
constexpr std::size_t kTableBytesMax = 10'000;
constexpr std::size_t kFailuresBytesMax = 30'000;
constexpr std::size_t kRemarksBytesMax = 20'000;

std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

std::string code_block(const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n{0}text\n{1}{0}\n", fence_for(lines, 3), lines);
}

// Renderers disagree on how a bar is escaped within a table's code span, so it is spelled out.
std::string code_cell(std::string_view raw) {
  std::string text;
  for (const char c : printable(raw)) text += c == '|' ? "\\x7c" : std::string(1, c);
  if (text.empty()) return text;
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(text, 1), text.find('`') == std::string::npos ? "" : " ",
                     text);
}

std::string markdown_heading(std::string_view command, Status status) {
  const char* outcome = !is_failure(status)       ? "passed"
                        : status == Status::kFail ? "failed"
                                                  : "ended with an error";
  return fmt::format("## {} {}\n", code_cell(fmt::format("sametick {}", command)), outcome);
}

std::string scenario_row(const ScenarioTally& scenario) {
  std::vector<std::string> details;
  if (scenario.verdict && *scenario.verdict != Verdict::kUnchanged) {
    details.push_back(fmt::format("{}: {}", verdict_word(*scenario.verdict), code_cell(scenario.change)));
  } else {
    for (const FailureGroup& group : scenario.failures)
      details.push_back(code_cell(scenario.counts.total() > 1 ? group.text() : group.what));
  }
  if (!scenario.action.empty()) details.push_back(code_cell(scenario.action));
  const Status status = scenario.counts.worst();
  const std::string outcome =
      scenario.counts.total() > 1 ? scenario.counts.text() : std::string(status_word(status));
  return fmt::format("| {0} | {1}{2}{1} | {3} |\n", code_cell(scenario.name), is_failure(status) ? "**" : "",
                     outcome, join(details, "<br>"));
}

// Takes pieces while they fit, and counts the rest.
class Excerpt {
 public:
  explicit Excerpt(std::size_t bytes_max) : bytes_max_(bytes_max) {}
  void add(const std::string& piece) {
    if (text_.size() + piece.size() <= bytes_max_)
      text_ += piece;
    else
      ++left_out_;
  }
  [[nodiscard]] std::string text(std::string_view one, std::string_view many) const {
    return left_out_ == 0 ? text_
                          : fmt::format("{}\n{} not shown here.\n", text_, counted(left_out_, one, many));
  }

 private:
  std::size_t bytes_max_;
  std::string text_;
  std::uint64_t left_out_ = 0;
};

// Errors first and warnings last, as there may not be room for all.
std::string remarks_block(const SuiteResult& result, const Tally& tally) {
  std::vector<Remark> remarks = suite_remarks(result, tally);
  const auto is_error = [](const Remark& remark) { return remark.label == "error"; };
  std::rotate(remarks.begin(), std::find_if(remarks.begin(), remarks.end(), is_error), remarks.end());
  for (Remark& warning : suite_warnings(tally)) remarks.push_back(std::move(warning));
  Excerpt lines(kRemarksBytesMax);
  for (const std::string& line : split(remarks_text(remarks), '\n')) lines.add(line + "\n");
  return code_block(lines.text("more line is", "more lines are"));
}

}  // namespace

void write_markdown(const SuiteResult& result, ByteSink& out) {
  const Tally tally(result);
  out.write(fmt::format("{}\n{}.\n", markdown_heading(result.command, result.status),
                        suite_headline(result, tally)));
  Excerpt rows(kTableBytesMax);
  for (const bool failing : {true, false}) {
    for (const ScenarioTally& scenario : tally.scenarios) {
      if (is_failure(scenario.counts.worst()) == failing) rows.add(scenario_row(scenario));
    }
  }
  if (!tally.scenarios.empty())
    out.write("\n| Scenario | Result | Details |\n|---|---|---|\n" +
              rows.text("more scenario is", "more scenarios are"));
  Excerpt failures(kFailuresBytesMax);
  tally.for_each_failure(result, [&](const ScenarioResult& first, const FailureGroup& group) {
    for (const Diagnostic& diagnostic : diagnose_group(first, group, tally))
      failures.add(code_block(diagnostic_text(diagnostic)));
  });
  out.write(failures.text("more failure is", "more failures are"));
  out.write(remarks_block(result, tally));
}

void write_markdown(const ComparisonResult& result, ByteSink& out) {
  out.write(markdown_heading(result.command, result.status) + code_block(diagnostic_text(diagnose(result))));
}

void write_markdown(const BenchResult& result, ByteSink& out) {
  out.write(markdown_heading("bench", result.status) +
            code_block(diagnostic_text(diagnose(result)) + bench_method(result) + "\n") + "\n");
  const Table table = cost_table(result);
  for (const auto& row : table) {
    out.write(
        fmt::format("| {} | {} |\n", code_cell(row.front()), join({row.begin() + 1, row.end()}, " | ")));
    if (&row == &table.front())
      out.write("|---|" + join(std::vector<std::string>(row.size() - 1, "--:"), "|") + "|\n");
  }
}

}  // namespace sametick::harness
