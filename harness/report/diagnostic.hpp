// A finding in words. Text, JUnit, Markdown and HTML all show these words, and only lay them out.
#pragma once

#include <string>
#include <vector>

#include "compare/result.hpp"

namespace sametick::harness {

struct Remark {
  std::string label;  // "cause", "help", "rerun"...; empty if it goes on from the remark before.
  std::string text;
};

// All of its text is printable already.
struct Diagnostic {
  Status status = Status::kFail;
  std::string code;  // The check or cause, if there is one.
  std::string headline;
  std::vector<std::string> evidence;       // The place and the values, in aligned columns.
  std::vector<std::string> full_evidence;  // The same with every field that differs; may be empty.
  std::vector<Remark> remarks;
  const Finding* finding = nullptr;  // Within the result that was diagnosed.
};

// Its error, and each failed check that no other explains.
[[nodiscard]] std::vector<Diagnostic> diagnose(const ScenarioResult& result);
[[nodiscard]] Diagnostic diagnose(const ComparisonResult& result);
[[nodiscard]] Diagnostic diagnose(const BenchResult& result);

}  // namespace sametick::harness
