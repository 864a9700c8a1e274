#include "commands/leads.hpp"

#include <fmt/format.h>

#include "base/operand.hpp"
#include "commands/debugger.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kRunsForRareFaults = 50;

std::vector<std::string> command_on(const LeadOptions& options, const char* command,
                                    const std::string& path) {
  std::vector<std::string> words = options.program;
  words.insert(words.end(), {command, as_operand(path)});
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  return words;
}

std::string rerun_command(const LeadOptions& options, const ScenarioLab& lab, const ScenarioResult& result,
                          const CheckResult& check) {
  std::vector<std::string> words = command_on(options, "verify", result.path);
  words.insert(words.end(), {"--checks", join(checks_to_rerun(check), ",")});
  Overrides overrides = options.overrides;
  overrides.seed = result.seed;
  for (std::string& word : overrides.flags()) words.push_back(std::move(word));
  // A fault that comes and goes needs enough runs to show again.
  const bool is_rare = check.failed_runs > 0
                           ? check.failed_runs < check.runs
                           : check.name == "repeat" && contains(result.causes, "unexplained");
  const std::uint32_t runs = is_rare ? std::max(lab.runs_wanted(), kRunsForRareFaults) : lab.runs_wanted();
  if (runs != LabOptions().runs) words.insert(words.end(), {"--runs", std::to_string(runs)});
  if (check.name == "build") {
    for (const auto& other : lab.other_builds()) words.insert(words.end(), {"--against", shell_line(other)});
  }
  return shell_line(words);
}

// A system may be guilty because it did not run.
bool ran_guilty_system(const std::string& path, const Divergence& divergence) {
  const auto trace = open_trace(path, {.state = false});
  while (const TickRecord* record = trace->next()) {
    if (record->tick != divergence.tick) continue;
    for (const Step& step : record->steps) {
      if (trace->header().phases[step.phase].name == divergence.system) return true;
    }
  }
  return false;
}

const std::string& trace_to_debug(const CheckResult& check) {
  const Finding& finding = check.finding;
  const bool only_baseline_ran_it = check.name != "golden" &&
                                    !ran_guilty_system(finding.traces.back(), *finding.divergence) &&
                                    ran_guilty_system(finding.traces.front(), *finding.divergence);
  return only_baseline_ran_it ? finding.traces.front() : finding.traces.back();
}

std::string kept_path(const LeadOptions& options, const std::string& stem, bool is_baseline) {
  return fmt::format("{}/{}{}.trace", options.artifacts_folder, stem, is_baseline ? ".baseline" : "");
}

}  // namespace

std::vector<std::string> checks_to_rerun(const CheckResult& check) {
  if (check.prompted_by.empty()) return {check.name};
  return {check.name, check.prompted_by};
}

void check_kept_traces(const LeadOptions& options, const std::string& stem) {
  for (const bool is_baseline : {false, true})
    options.guard.check(kept_path(options, stem, is_baseline), OutputKind::kTrace);
}

void keep_traces(const LeadOptions& options, const std::string& stem, Finding& finding) {
  try {
    check_kept_traces(options, stem);
    const std::string& folder = options.artifacts_folder;
    if (!path_exists(path_once_created(folder))) replace_file(folder + "/.gitignore", "*\n");
    for (std::string& trace : finding.traces) {
      const std::string kept = kept_path(options, stem, &trace != &finding.traces.back());
      copy_file_atomically(trace, kept);
      trace = kept;
    }
  } catch (const IoError& error) {
    finding.traces.clear();
    finding.notes.push_back(fmt::format("the traces could not be kept: {}", error.what()));
  }
}

void add_leads(const LeadOptions& options, const ScenarioLab& lab, ScenarioResult& result) {
  for (CheckResult& check : result.checks) {
    if (check.status <= Status::kSkipped) continue;
    Finding& finding = check.finding;
    finding.reproduce = rerun_command(options, lab, result, check);
    if (check.name == "golden") {
      const char* advice = check.status == Status::kBadInput
                               ? "restore it from version control, or make it anew"
                           : result.verdict == Verdict::kMissing ? "make one"
                                                                 : "if this change is meant, keep it";
      finding.help =
          fmt::format("{} with: {}", advice, shell_line(command_on(options, "accept", result.path)));
    }
    if (finding.traces.empty()) continue;
    keep_traces(options, fmt::format("{}.seed{}.{}", result.name, result.seed, check.name), finding);
    if (finding.traces.empty() || !finding.divergence || check.name == "build") continue;
    finding.debug = debugger_command(options.exec.empty() ? options.program : debuggable(options.exec),
                                     trace_to_debug(check), *finding.divergence);
  }
}

}  // namespace sametick::harness
