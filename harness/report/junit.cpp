// One flat suite, whose cases have distinct names: some readers take nothing else.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

struct TestCase {
  std::string group;
  std::string name;
  Status status = Status::kPass;
  std::string message;
  std::string details;  // Printable lines, as is `output`.
  std::string output;
  std::string file;
  double seconds = 0;
};

using CaseVisitor = std::function<void(const TestCase&)>;

std::string xml_lines(std::string_view lines) {
  std::string out;
  for (const char c : lines) {
    out += c == '&'   ? "&amp;"
           : c == '<' ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '"' ? "&quot;"
                      : std::string(1, c);
  }
  return out;
}

std::string xml_text(std::string_view text) { return xml_lines(printable(text)); }

std::string case_xml(const TestCase& test) {
  std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                                xml_text(test.group), xml_text(test.name), test.seconds);
  if (!test.file.empty()) xml += fmt::format(R"( file="{}")", xml_text(test.file));
  xml += ">";
  if (test.status != Status::kPass) {
    const char* tag = test.status == Status::kSkipped ? "skipped"
                      : test.status == Status::kFail  ? "failure"
                                                      : "error";
    xml +=
        fmt::format(R"(<{0} message="{1}">{2}</{0}>)", tag, xml_text(test.message), xml_lines(test.details));
  }
  if (!test.output.empty()) xml += fmt::format("<system-out>{}</system-out>", xml_lines(test.output));
  return xml + "</testcase>\n";
}

// `cases` is called twice, since the counts come first.
void write_cases(const std::string& command, const std::function<void(const CaseVisitor&)>& cases,
                 const std::string& output, ByteSink& out) {
  Counts counts;
  double seconds = 0;
  cases([&](const TestCase& test) {
    counts.add(test.status);
    seconds += test.seconds;
  });
  const std::string totals =
      fmt::format(R"(name="sametick {}" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                  xml_text(command), counts.total(), counts.failed, counts.errors, seconds);
  out.write(fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"{1}\">\n",
      totals, counts.skipped));
  cases([&](const TestCase& test) { out.write(case_xml(test)); });
  if (!output.empty()) out.write(fmt::format("    <system-out>{}</system-out>\n", xml_lines(output)));
  out.write("  </testsuite>\n</testsuites>\n");
}

TestCase case_of(std::string group, std::string name, const Diagnostic& diagnostic) {
  TestCase test{.group = std::move(group),
                .name = std::move(name),
                .status = diagnostic.status,
                .message = diagnostic.headline};
  (is_failure(test.status) ? test.details : test.output) = diagnostic_text(diagnostic);
  return test;
}

TestCase seed_case(const ScenarioResult& result) {
  const std::vector<Diagnostic> diagnostics = diagnose(result);
  return {.group = result.name,
          .name = fmt::format("seed {}", result.seed),
          .status = result.status,
          .message = diagnostics.empty() ? "" : diagnostics.front().headline,
          .details = details_text(result, {}),
          .file = result.path,
          .seconds = result.seconds};
}

void visit_checks(const ScenarioResult& result, const CaseVisitor& visit) {
  const std::vector<Diagnostic> diagnostics = diagnose(result);
  std::vector<TestCase> cases;
  for (const CheckResult& check : result.checks) {
    // `accept` passes although the golden differed, having replaced it.
    const Status status =
        is_failure(check.status) && !is_failure(result.status) ? Status::kPass : check.status;
    TestCase& test =
        cases.emplace_back(TestCase{.group = result.name, .name = check.name(), .status = status});
    if (status == Status::kSkipped) test.message = check.waived ? "waived: " + check.reason : check.reason;
    if (check.explained_by)
      test.details = test.message =
          fmt::format("failed for the same reason as {}", check_name(*check.explained_by));
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.finding == &check.finding) test = case_of(result.name, check.name(), diagnostic);
    }
  }
  if (!diagnostics.empty() && diagnostics.back().finding == nullptr)
    cases.push_back(case_of(result.name, "scenario", diagnostics.back()));
  for (TestCase& test : cases) {
    test.file = result.path;
    test.seconds = result.seconds / static_cast<double>(cases.size());
    visit(test);
  }
}

}  // namespace

void write_junit(const SuiteResult& result, ByteSink& out) {
  const Tally tally(result);
  const std::string output = remarks_text(suite_warnings(tally)) + remarks_text(suite_remarks(result, tally));
  const auto cases = [&](const CaseVisitor& visit) {
    for_each_scenario(result, [&](const ScenarioResult& each) {
      tally.is_sweep || result.shard ? visit(seed_case(each)) : visit_checks(each, visit);
    });
    // A reader sees only the cases, so a suite that failed must have one that did.
    if (result.errors.empty() && (!is_failure(result.status) || is_failure(tally.counts.worst()))) return;
    visit({.group = "sametick",
           .name = result.command,
           .status = std::max(result.status, Status::kFail),
           .message = result.errors.empty() ? "the suite failed as a whole" : result.errors.front(),
           .details = output});
  };
  write_cases(result.command, cases, output, out);
}

void write_junit(const ComparisonResult& result, ByteSink& out) {
  const std::string name = result.paths.empty() ? result.command : join(result.paths, " ");
  const TestCase test = case_of(result.command, name, diagnose(result));
  write_cases(result.command, [&](const CaseVisitor& visit) { visit(test); }, "", out);
}

void write_junit(const BenchResult& result, ByteSink& out) {
  TestCase test = case_of(result.name, "bench", diagnose(result));
  test.output += join(align_columns(cost_table(result), 1), "\n") + "\n";
  write_cases("bench", [&](const CaseVisitor& visit) { visit(test); }, "", out);
}

}  // namespace sametick::harness
