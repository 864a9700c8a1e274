#include "commands/leads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/operand.hpp"
#include "commands/debugger.hpp"
#include "launch/program_process.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kRunsForRareFaults = 50;

std::vector<std::string> command_on(const LeadOptions& options, const char* command,
                                    const std::string& path) {
  std::vector<std::string> words = options.program;
  words.emplace_back(command);
  if (!options.is_of_program) words.push_back(as_operand(path));
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  return words;
}

std::vector<std::string> override_flags(const LeadOptions& options, const ScenarioResult& result) {
  Overrides overrides = options.overrides;
  if (!options.is_of_program || has_placeholder(options.flags, "{seed}")) overrides.seed = result.seed;
  return overrides.flags();
}

std::string rerun_command(const LeadOptions& options, const Lab& lab, const ScenarioResult& result,
                          const CheckResult& check) {
  std::vector<std::string> words = command_on(options, "verify", result.path);
  if (!options.rerun_as.empty()) {
    words = options.rerun_as;
    words.insert(words.end(), options.flags.begin(), options.flags.end());
  }
  words.insert(words.end(), options.verify_flags.begin(), options.verify_flags.end());
  if (const std::vector<std::string> checks = checks_to_rerun(check); !checks.empty())
    words.insert(words.end(), {"--checks", join(checks, ",")});
  for (std::string& word : override_flags(options, result)) words.push_back(std::move(word));
  // A fault that comes and goes needs enough runs to show again.
  const bool is_rare = check.failed_runs > 0
                           ? check.failed_runs < check.runs
                           : check.finding.diagnosis.cause.kind == Cause::Kind::kUnexplained;
  const std::uint32_t runs = is_rare ? std::max(lab.runs_wanted(), kRunsForRareFaults) : lab.runs_wanted();
  if (runs != LabOptions().runs) words.insert(words.end(), {"--runs", std::to_string(runs)});
  if (check.id == CheckId::kBuild) {
    for (const auto& other : lab.options().other_builds)
      words.insert(words.end(), {"--against", shell_line(other)});
  }
  return shell_line(words);
}

std::vector<std::string> program_to_debug(const LeadOptions& options) {
  return options.exec.empty() ? options.program : debuggable(options.exec);
}

std::string debug_command(const LeadOptions& options, const ScenarioResult& result, const Finding& finding) {
  const std::vector<std::string>& traces = finding.leads.traces;
  if (finding.divergence) {
    const bool only_baseline_ran_it = !reaches_guilty_code(traces.back(), *finding.divergence) &&
                                      reaches_guilty_code(traces.front(), *finding.divergence);
    return debugger_command(program_to_debug(options), result.runtime,
                            only_baseline_ran_it ? traces.front() : traces.back(),
                            breakpoint_before(*finding.divergence), result.phases);
  }
  if (!finding.crash) return {};
  const std::optional<Trial>& trial = finding.diagnosis.trial;
  const std::optional<Tick> loaded = trial && trial->start ? std::optional(trial->start->tick) : std::nullopt;
  return debugger_command(program_to_debug(options), result.runtime, traces.back(),
                          breakpoint_before(*finding.crash, loaded), result.phases);
}

// The digests of builds with different fields never agree, but `bisect` compares what both have.
std::string bisect_of_builds(const LeadOptions& options, const ScenarioResult& result, const Trial& trial) {
  std::vector<std::string> words = options.program;
  words.insert(words.end(), {"bisect", as_operand(result.path), "--exec-b", shell_line(trial.command)});
  if (!options.exec.empty()) words.insert(words.end(), {"--exec-a", shell_line(options.exec)});
  for (std::string& word : override_flags(options, result)) words.push_back(std::move(word));
  return shell_line(words);
}

std::string kept_path(const LeadOptions& options, const std::string& stem, bool is_baseline) {
  return fmt::format("{}/{}{}.{}", options.artifacts_folder, stem, is_baseline ? ".baseline" : "",
                     options.is_of_program ? "output" : "trace");
}

}  // namespace

std::vector<std::string> checks_to_rerun(const CheckResult& check) {
  // Which trials share a run depends on all the checks that are made.
  if (std::ranges::count(check.finding.diagnosis.notes, Note::Kind::kOnlyTogether, &Note::kind) > 0)
    return {};
  if (!check.prompted_by) return {check.name()};
  return {check.name(), check_name(*check.prompted_by)};
}

void check_kept_traces(const LeadOptions& options, const std::string& stem) {
  for (const bool is_baseline : {false, true})
    options.guard.check(kept_path(options, stem, is_baseline), OutputKind::kTrace);
}

void keep_traces(const LeadOptions& options, const std::string& stem, Finding& finding) {
  try {
    if (!options.is_of_program) check_kept_traces(options, stem);  // An output may hold anything.
    const std::string& folder = options.artifacts_folder;
    if (!path_exists(path_once_created(folder))) replace_file(folder + "/.gitignore", "*\n");
    for (std::string& trace : finding.leads.traces) {
      const std::string kept = kept_path(options, stem, &trace != &finding.leads.traces.back());
      copy_file_atomically(trace, kept);
      trace = kept;
    }
  } catch (const IoError& error) {
    finding.leads.traces.clear();
    finding.notes.push_back(fmt::format("the traces could not be kept: {}", error.what()));
  }
}

void add_leads(const LeadOptions& options, const Lab& lab, ScenarioResult& result) {
  for (CheckResult& check : result.checks) {
    if (check.status <= Status::kSkipped) continue;
    Finding& finding = check.finding;
    finding.leads.reproduce = rerun_command(options, lab, result, check);
    if (check.id == CheckId::kGolden) {
      const char* advice = check.status == Status::kBadInput
                               ? "restore it from version control, or make it anew"
                           : result.verdict == Verdict::kMissing ? "make one"
                                                                 : "if this change is meant, keep it";
      finding.help =
          fmt::format("{} with: {}", advice, shell_line(command_on(options, "accept", result.path)));
    }
    if (finding.diagnosis.cause.kind == Cause::Kind::kBuildsDifferInSchema)
      finding.help = "compare the fields that both have with: " +
                     bisect_of_builds(options, result, finding.diagnosis.trial.value());
    if (finding.leads.traces.empty()) continue;
    keep_traces(options, fmt::format("{}.seed{}.{}", result.name, result.seed, check.name()), finding);
    if (!finding.leads.traces.empty() && check.id != CheckId::kBuild && !options.is_of_program)
      finding.leads.debug = debug_command(options, result, finding);
  }
}

void add_crash_leads(const LeadOptions& options, ScenarioResult& result) {
  if (options.is_of_program) return;
  Finding& finding = result.baseline_failure;
  if (!finding.leads.traces.empty())
    keep_traces(options, fmt::format("{}.seed{}.crash", result.name, result.seed), finding);
  finding.leads.debug = debugger_command(program_to_debug(options), result.runtime, result.path,
                                         breakpoint_before(finding.crash.value(), {}), result.phases,
                                         override_flags(options, result));
}

}  // namespace sametick::harness
