#include "commands/goldens.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/self.hpp"
#include "checks/golden.hpp"
#include "commands/golden_trace.hpp"

namespace sametick::harness {
namespace {

CheckResult& result_of(ScenarioResult& result, CheckId id) {
  const auto found = std::find_if(result.checks.begin(), result.checks.end(),
                                  [&](const CheckResult& check) { return check.id == id; });
  SAMETICK_ASSERT(found != result.checks.end());
  return *found;
}

void judge_repeat(ScenarioResult& result) {
  const CheckResult& repeat = result_of(result, CheckId::kRepeat);
  if (repeat.status != Status::kFail) return;
  result.verdict = Verdict::kNondeterministic;
  result.change = repeat.finding.divergence ? "runs differ, " + change_in_words(*repeat.finding.divergence)
                                            : repeat.finding.message;
}

void write_if_sound(Lab& lab, const std::string& path, std::uint64_t budget_bytes, ScenarioResult& result) {
  std::vector<std::string> failed;
  for (const CheckResult& check : result.checks) {
    if (check.id != CheckId::kGolden && check.status > Status::kSkipped && !check.explained_by)
      failed.push_back(check.name());
  }
  CheckResult& golden = result_of(result, CheckId::kGolden);
  if (!failed.empty() || !result.error.empty()) {
    result.action = failed.empty() ? "not accepted" : "not accepted, because it fails " + in_words(failed);
    if (golden.status == Status::kFail && !failed.empty()) {
      // Its finding would advise accepting.
      golden = {.id = golden.id, .status = Status::kSkipped, .reason = "another check fails"};
      std::erase(result.causes, golden.name());
    }
    return;
  }
  if (golden.status <= Status::kSkipped) return;
  if (golden.status == Status::kBadInput)
    result.change = "the old golden was damaged: " + golden.finding.message;
  const GoldenTrace trace = make_golden_trace(lab, budget_bytes);
  copy_file_atomically(trace.path, path);
  result.action =
      fmt::format("wrote {} ({} KiB, {})", path, (size_of_file(trace.path) + 1023) / 1024,
                  trace.states > lab.scenario().ticks ? "the state of every tick"
                                                      : "the state of " + counted(trace.states, "tick"));
  if (trace.states == 0) {
    result.warnings.emplace_back(
        "no state fits in the golden, so a change will name its tick and system but no entity; see "
        "--golden-budget");
  }
  golden = {.id = golden.id, .covered = "written now"};
  result.causes.clear();
  result.status = Status::kPass;
}

// Runs `step` ahead of what the caller does afterwards.
void precede(VerifyOptions& options, const std::function<void(Lab&, ScenarioResult&)>& step) {
  options.afterwards = [step, later = options.afterwards](Lab& lab, ScenarioResult& result) {
    step(lab, result);
    if (later) later(lab, result);
  };
}

}  // namespace

bool is_under_ci() {
  const std::string value = environment_variable("CI").value_or("");
  return !value.empty() && value != "0" && value != "false";
}

ScenarioResult review_scenario(const Scenario& file, VerifyOptions options, Workers& workers) {
  options.checks = {check_name(CheckId::kGolden), check_name(CheckId::kRepeat)};
  options.always_repeat = true;
  precede(options, [](Lab& /*lab*/, ScenarioResult& result) { judge_repeat(result); });
  return verify_scenario(file, {}, options, workers);
}

ScenarioResult accept_scenario(const Scenario& file, VerifyOptions options, std::uint64_t budget_bytes,
                               Workers& workers) {
  if (!options.checks.empty())
    options.checks.insert(options.checks.end(), {check_name(CheckId::kGolden), check_name(CheckId::kRepeat)});
  options.always_repeat = true;
  precede(options, [&, path = golden_path(options, file)](Lab& lab, ScenarioResult& result) {
    judge_repeat(result);
    write_if_sound(lab, path, budget_bytes, result);
  });
  return verify_scenario(file, {}, options, workers);
}

}  // namespace sametick::harness
