#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/summary.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

constexpr const char* kBold = "1";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "1;32";
constexpr const char* kYellow = "1;33";
constexpr const char* kCyan = "36";

std::string paint(std::string_view text, const char* color, TextStyle style) {
  return style.color ? fmt::format("\x1b[{}m{}\x1b[0m", color, text) : std::string(text);
}

const char* color_of(Status status) {
  return is_failure(status) ? kRed : status == Status::kPass ? kGreen : kYellow;
}

const char* color_of(const Remark& remark) {
  if (remark.label == "error" || remark.label == "failed") return kRed;
  return remark.label == "warning" || remark.label == "waived" || remark.label == "orphan" ? kYellow : kCyan;
}

std::string status_tag(Status status, TextStyle style) {
  const std::string_view tag = status == Status::kPass      ? "ok   "
                               : status == Status::kSkipped ? "skip "
                               : status == Status::kFail    ? "FAIL "
                                                            : "ERROR";
  return paint(tag, color_of(status), style);
}

// What came of a scenario, after its name.
std::string outcome_text(const ScenarioResult& result) {
  Counts checks;
  for (const CheckResult& check : result.checks) checks.add(check.status);
  std::vector<std::string> parts;
  const bool is_only_golden = result.causes.empty() || result.causes == std::vector<std::string>{"golden"};
  if (is_failure(result.status) && !is_only_golden) parts.push_back("cause: " + in_words(result.causes));
  if (result.verdict == Verdict::kMissing && !result.action.empty()) {
    parts.emplace_back("new");
  } else if (result.verdict && *result.verdict != Verdict::kUnchanged) {
    parts.push_back(std::string(verdict_word(*result.verdict)) +
                    (result.change.empty() ? "" : ": " + result.change));
  } else if (result.verdict && checks.total() <= 3) {
    parts.emplace_back(verdict_word(*result.verdict));
  }
  if (!result.action.empty()) parts.push_back(result.action);
  if (!parts.empty()) return join(parts, "; ");
  if (result.status > Status::kFail)
    return result.status == Status::kBroken ? "did not finish" : "could not be checked";
  if (is_failure(result.status)) return "cause: " + in_words(result.causes);
  return counted(checks.passed, "check") + " passed" +
         (checks.skipped > 0 ? fmt::format(", {} skipped", checks.skipped) : "");
}

std::string check_lines(const ScenarioResult& result, TextStyle style) {
  Table table;
  for (const CheckResult& check : result.checks) {
    const std::string skip = check.waived ? "waived: " + check.reason : check.reason;
    const std::string detail =
        check.explained_by ? fmt::format("explained by {}", check_name(*check.explained_by)) : check.covered;
    table.push_back({check.name(), check.status == Status::kSkipped ? skip : detail});
  }
  const std::vector<std::string> lines = align_columns(table);
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i)
    text += fmt::format("      {} {}\n", status_tag(result.checks[i].status, style), lines[i]);
  return text;
}

std::string diagnostics_text(const std::vector<Diagnostic>& diagnostics, TextStyle style) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += "\n" + diagnostic_text(diagnostic, style);
  return text;
}

void add_failed_remarks(const Tally& tally, std::vector<Remark>& remarks) {
  if (tally.counts.total() == 1) return;
  for (const ScenarioTally& scenario : tally.scenarios) {
    for (const FailureGroup& group : scenario.failures) {
      remarks.push_back({"failed", printable(fmt::format("`{}`: {}", scenario.name,
                                                         tally.is_sweep ? group.text() : group.what))});
    }
  }
}

}  // namespace

std::string remarks_text(const std::vector<Remark>& remarks, TextStyle style, std::string_view indent) {
  std::size_t width = 0;
  for (const Remark& remark : remarks) width = std::max(width, remark.label.size());
  std::string text;
  for (const Remark& remark : remarks) {
    text += fmt::format("{}{}{:{}}{}\n", indent,
                        remark.label.empty() ? " " : paint(remark.label + ":", color_of(remark), style), "",
                        width - remark.label.size() + 1, remark.text);
  }
  return text;
}

std::string diagnostic_text(const Diagnostic& diagnostic, TextStyle style) {
  std::string label = is_failure(diagnostic.status) ? "error" : "ok";
  if (!diagnostic.code.empty()) label += "[" + diagnostic.code + "]";
  std::string text = paint(label, color_of(diagnostic.status), style) +
                     paint(": " + diagnostic.headline, kBold, style) + "\n";
  const bool is_full = style.verbose && !diagnostic.full_evidence.empty();
  for (const std::string& line : is_full ? diagnostic.full_evidence : diagnostic.evidence)
    text += "  " + line + "\n";
  return text + remarks_text(diagnostic.remarks, style, "  ");
}

bool is_acceptable_change(const ScenarioResult& result) {
  return result.verdict && result.verdict != Verdict::kUnchanged &&
         result.verdict != Verdict::kNondeterministic;
}

std::string status_line(const ScenarioResult& result, TextStyle style) {
  const std::string run = result.ticks == 0 ? ""
                                            : fmt::format(" (seed {}, {}, {:.1f} s)", result.seed,
                                                          counted(result.ticks, "tick"), result.seconds);
  const std::string line = fmt::format("{} {}  {}{}\n", status_tag(result.status, style),
                                       paint(fmt::format("{:<16}", printable(result.name)), kBold, style),
                                       printable(outcome_text(result)), run);
  return style.verbose ? line + check_lines(result, style) : line;
}

std::string details_text(const ScenarioResult& result, TextStyle style) {
  const std::string text = diagnostics_text(diagnose(result), style);
  return text.empty() ? text : text.substr(1);
}

void write_text(const SuiteResult& result, TextStyle style, ByteSink& out) {
  const Tally tally(result);
  const std::vector<Remark> warnings = suite_warnings(tally);
  if (!warnings.empty()) out.write("\n" + remarks_text(warnings, style));
  tally.for_each_failure(result, [&](const ScenarioResult& first, const FailureGroup& group) {
    if (style.omits_changes && is_acceptable_change(first)) return;
    out.write(diagnostics_text(diagnose_group(first, group, tally), style));
  });
  std::vector<Remark> remarks = suite_remarks(result, tally, style.verbose ? Skips::kListed : Skips::kFolded);
  if (!style.omits_changes) add_failed_remarks(tally, remarks);
  const std::string_view word = !is_failure(result.status)       ? "ok"
                                : result.status == Status::kFail ? "FAILED"
                                                                 : "ERROR";
  out.write(fmt::format("\n{}{}: {} ({:.1f} s)\n", remarks_text(remarks, style),
                        paint(word, color_of(result.status), style), suite_headline(result, tally),
                        result.seconds));
}

void write_text(const ComparisonResult& result, TextStyle style, ByteSink& out) {
  out.write(diagnostic_text(diagnose(result), style));
}

void write_text(const BenchResult& result, TextStyle style, ByteSink& out) {
  out.write(fmt::format("{}: {}\n\n", paint(printable(result.name), kBold, style), bench_method(result)));
  for (const std::string& line : align_columns(cost_table(result), 1)) out.write("  " + line + "\n");
  out.write("\n" + diagnostic_text(diagnose(result), style));
}

}  // namespace sametick::harness
