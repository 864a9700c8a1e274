#include "suite/leads.hpp"

#include <fmt/core.h>

#include "locate/debugger.hpp"

namespace sametick::harness {
namespace {

std::vector<std::string> command_on(const LeadOptions& options, const char* command,
                                    const std::string& path) {
  std::vector<std::string> words = {options.program, command, path.starts_with('-') ? "./" + path : path};
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  return words;
}

std::string rerun_command(const LeadOptions& options, const ScenarioLab& lab, const ScenarioResult& result,
                          const CheckResult& check) {
  std::vector<std::string> words = command_on(options, "verify", result.path);
  words.insert(words.end(), {"--checks", check.name});
  Overrides overrides = options.overrides;
  overrides.seed = result.seed;
  for (std::string& word : overrides.flags()) words.push_back(std::move(word));
  if (check.name == "repeat") {
    // A fault that is rare needs enough runs to show again.
    const bool is_rare =
        check.failed_runs > 0 ? check.failed_runs * 2 <= check.runs : contains(result.causes, "unexplained");
    const std::uint32_t runs = !is_rare ? lab.runs_wanted() : std::max(lab.runs_wanted(), 50U);
    if (runs != LabOptions().runs) words.insert(words.end(), {"--runs", std::to_string(runs)});
  }
  if (check.name == "build") {
    for (const auto& other : lab.other_builds()) words.insert(words.end(), {"--against", shell_line(other)});
  }
  return shell_line(words);
}

}  // namespace

void keep_traces(const std::string& folder, const std::string& stem, Finding& finding) {
  try {
    if (!path_exists(folder)) replace_file(folder + "/.gitignore", "*\n");
    for (std::string& trace : finding.traces) {
      const std::string kept =
          fmt::format("{}/{}{}.trace", folder, stem, &trace == &finding.traces.back() ? "" : ".baseline");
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
    keep_traces(options.artifacts_folder, fmt::format("{}.seed{}.{}", result.name, result.seed, check.name),
                finding);
    if (finding.traces.empty() || !finding.divergence || check.name == "build") continue;
    finding.debug = debugger_command(options.exec.empty() ? std::vector{options.program} : options.exec,
                                     finding.traces.back(), *finding.divergence);
  }
}

}  // namespace sametick::harness
