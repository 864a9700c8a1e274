#include "commands/git_bisect.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "commands/bisect.hpp"
#include "compare/compare.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

void count_as_good(CheckResult& check, const std::string& change, ScenarioResult& result) {
  result.warnings.push_back(change + "; --git-bisect counts that as good");
  check = {.name = check.name, .covered = check.covered};
}

void count_as_unknown(CheckResult& check, const std::string& reason) {
  check.status = Status::kBadInput;
  check.finding = {.message = reason + ", so the commit is skipped"};
}

void rejudge_golden(const std::string& path, CheckResult& check, ScenarioResult& result) {
  const bool is_change_of_shape = result.verdict == Verdict::kSchema || result.verdict == Verdict::kScenario;
  if (!is_change_of_shape || check.finding.divergence) return;
  const Comparison comparison = compare(*open_trace(path), *open_trace(check.finding.traces.back()), {});
  const auto [first, last] = *comparison.range_a;
  if (comparison.agreed_on_state && comparison.compared_ticks > last - first)
    return count_as_good(check, check.finding.message, result);
  count_as_unknown(check, check.finding.message + "; not all of the golden could be compared");
}

// The check compares whole digests, and those differ from tick 0 if one build has a field more.
void rejudge_builds(const ScenarioLab& lab, CheckResult& check, ScenarioResult& result) {
  if (!check.finding.divergence) return;
  const auto side_of = [&](const std::vector<std::string>& command) {
    RunSide side{
        .name = shell_line(command), .path = lab.scenario().path, .launcher = lab.options().launcher};
    side.launcher = side.launcher.running(command);
    side.prepared = {lab.scenario(), describe(side.launcher, lab.scenario())};
    side.plan = baseline_plan(lab.scenario());
    return side;
  };
  std::vector<RunSide> others;
  std::vector<std::string> changes;
  for (const std::vector<std::string>& command : lab.other_builds()) {
    const Schema& schema = others.emplace_back(side_of(command)).prepared.description.schema;
    for (std::string& change : schema_changes(schema, lab.description().schema))
      changes.push_back(std::move(change));
  }
  if (changes.empty()) return;
  Hunt hunt({.show_progress = [](double /*share*/, const std::string& /*words*/) {}});
  std::string error;
  for (RunSide& other : others) {
    RunSide own = side_of(lab.options().launcher.command);
    own.name = "this build";
    ComparisonResult shared = bisect(own, other, hunt);
    if (shared.finding.divergence) {
      check.finding = std::move(shared.finding);
      check.finding.traces.clear();  // They end with the hunt.
      return;
    }
    if (shared.status != Status::kPass) error = shared.error;
  }
  if (!error.empty()) return count_as_unknown(check, error);
  count_as_good(check, in_words(changes) + " since the other build; shared fields agree", result);
}

}  // namespace

void judge_by_behaviour(VerifyOptions& options) {
  options.afterwards = [plain = options](ScenarioLab& lab, ScenarioResult& result) {
    Status worst = Status::kPass;
    for (CheckResult& check : result.checks) {
      if (check.status == Status::kFail) {
        if (check.name == "golden") rejudge_golden(golden_path(plain, lab.scenario()), check, result);
        if (check.name == "build") rejudge_builds(lab, check, result);
        if (check.status != Status::kFail) std::erase(result.causes, check.name);
      }
      if (check.status > Status::kSkipped) worst = std::max(worst, check.status);
    }
    if (result.status == Status::kFail && result.error.empty()) result.status = worst;
    if (plain.afterwards) plain.afterwards(lab, result);
  };
}

}  // namespace sametick::harness
