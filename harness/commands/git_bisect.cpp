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
  check = {.id = check.id, .covered = check.covered};
}

void count_as_unknown(CheckResult& check, const std::string& reason) {
  check.status = Status::kBadInput;
  check.finding = {.message = reason + ", so the commit is skipped"};
}

void rejudge_golden(const std::string& path, CheckResult& check, ScenarioResult& result) {
  const bool is_change_of_shape = result.verdict == Verdict::kSchema || result.verdict == Verdict::kScenario;
  if (!is_change_of_shape || check.finding.divergence) return;
  const Comparison comparison =
      compare(*open_trace(path), *open_trace(check.finding.leads.traces.back()), {});
  const auto [first, last] = *comparison.range_a;
  if (comparison.agreed_on_state && comparison.compared_ticks > last - first)
    return count_as_good(check, check.finding.message, result);
  count_as_unknown(check, check.finding.message + "; not all of the golden could be compared");
}

// The check compares whole digests, and those differ from tick 0 if one build has a field more.
void rejudge_builds(const Lab& lab, CheckResult& check, ScenarioResult& result) {
  if (!check.finding.divergence) return;
  const auto side_of = [&](const std::vector<std::string>& command) {
    const Launcher launcher = lab.options().launcher.running(command);
    ComparedRun side;
    side.name = shell_line(command);
    side.path = lab.scenario().path;
    side.prepared = {lab.scenario(), describe(launcher, lab.scenario())};
    side.source = Source::program(launcher, side.prepared.description);
    side.plan = baseline_plan(lab.scenario());
    return side;
  };
  std::vector<ComparedRun> others;
  std::vector<std::string> changes;
  for (const std::vector<std::string>& command : lab.options().other_builds) {
    const Schema& schema = others.emplace_back(side_of(command)).prepared.description.schema;
    for (std::string& change : schema_changes(schema, lab.description().schema))
      changes.push_back(std::move(change));
  }
  if (changes.empty()) return;
  const Caller no_program;  // Both builds are named by their commands.
  Workspace workspace;
  workspace.caller = &no_program;
  workspace.ignore = lab.scenario().ignore;
  std::string error;
  for (ComparedRun& other : others) {
    ComparedRun own = side_of(lab.options().launcher.command);
    own.name = "this build";
    ComparisonResult shared = bisect(own, other, workspace);
    if (shared.finding.divergence) {
      check.finding = std::move(shared.finding);
      check.finding.leads.traces.clear();  // They end with the workspace.
      return;
    }
    if (shared.status != Status::kPass) error = shared.error;
  }
  if (!error.empty()) return count_as_unknown(check, error);
  count_as_good(check, in_words(changes) + " since the other build; shared fields agree", result);
}

}  // namespace

void judge_by_behaviour(VerifyOptions& options) {
  options.afterwards = [plain = options](Lab& lab, ScenarioResult& result) {
    Status worst = Status::kPass;
    for (CheckResult& check : result.checks) {
      if (check.status == Status::kFail) {
        if (check.id == CheckId::kGolden) rejudge_golden(golden_path(plain, lab.scenario()), check, result);
        if (check.id == CheckId::kBuild) rejudge_builds(lab, check, result);
        if (check.status != Status::kFail) std::erase(result.causes, check.name());
      }
      if (check.status > Status::kSkipped) worst = std::max(worst, check.status);
    }
    if (result.status == Status::kFail && result.error.empty()) result.status = worst;
    if (plain.afterwards) plain.afterwards(lab, result);
  };
}

}  // namespace sametick::harness
