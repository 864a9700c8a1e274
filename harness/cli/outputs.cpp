#include "cli/outputs.hpp"

#include "base/files.hpp"
#include "base/stream.hpp"
#include "base/text.hpp"
#include "report/report.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {
namespace {

struct ReportFlag {
  std::string_view flag;
  OutputKind kind;
  void (*write_error)(const ComparisonResult&, ByteSink&);
};

const ReportFlag kReportFlags[] = {{"--junit", OutputKind::kJunit, write_junit},
                                   {"--markdown", OutputKind::kMarkdown, write_markdown},
                                   {"--html", OutputKind::kHtml, write_html}};

const ReportFlag* find_report_flag(std::string_view flag) {
  for (const ReportFlag& each : kReportFlags) {
    if (each.flag == flag) return &each;
  }
  return nullptr;
}

}  // namespace

OutputGuard guard_of_inputs(const Options& options) {
  const std::string& command = options.command();
  if (command != "verify" && command != "review" && command != "accept")
    return OutputGuard(options.operands());
  const VerifyOptions verifying = options.verify_options();
  std::vector<std::string> inputs = options.all("--log");
  for (const std::string& name : options.all("--name"))
    inputs.push_back(golden_path(verifying, {.name = name}));
  for (const std::string& path : options.selection().paths) {
    for (const std::string& file : is_folder(path) ? find_files(path, ".toml") : std::vector{path})
      inputs.insert(inputs.end(), {file, golden_path(verifying, {.name = scenario_name(file)})});
  }
  return OutputGuard(inputs);
}

void check_outputs(const Options& options) {
  std::vector<std::pair<std::string, OutputKind>> outputs = {
      {"--output", options.command() == "shrink" ? OutputKind::kShrunkScenario : OutputKind::kTrace},
      {"--profile", OutputKind::kProfile}};
  for (const ReportFlag& report : kReportFlags) outputs.emplace_back(report.flag, report.kind);
  std::erase_if(outputs, [&](const auto& output) { return !options.has(output.first); });
  if (outputs.empty()) return;
  OutputGuard guard = guard_of_inputs(options);
  for (const auto& [flag, kind] : outputs) guard.claim(options.required(flag), kind);
  for (const auto& [flag, kind] : outputs) {
    const std::string path = options.required(flag);
    if (is_device_or_pipe(path)) continue;  // Opening a pipe twice would end its reader's input.
    const AtomicFile never_committed(path);
  }
}

void save_error_report(const std::string& flag, const std::string& path, const ComparisonResult& error) {
  try {
    AtomicFile file(path);
    find_report_flag(flag)->write_error(error, file);
    file.commit();
  } catch (const IoError& failure) {
    if (failure.what() != error.error)
      static_cast<void>(Stream(2).write_raw("error: " + printable(failure.what()) + "\n"));
  }
}

void replace_earlier_reports(const std::vector<std::string>& words, const ComparisonResult& error) {
  std::vector<std::pair<std::string, std::string>> reports;  // Each flag and its path.
  std::vector<std::string> possible_inputs;
  bool are_flags_over = false;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at];
    const std::string flag = word.substr(0, word.find('='));
    are_flags_over |= word == "--";
    if (are_flags_over || find_report_flag(flag) == nullptr) {
      possible_inputs.push_back(word);
    } else if (flag != word) {
      reports.emplace_back(flag, word.substr(flag.size() + 1));
    } else if (at + 1 < words.size()) {
      reports.emplace_back(flag, words[++at]);
    }
  }
  const OutputGuard guard(possible_inputs);
  for (const auto& [flag, path] : reports) {
    const OutputKind kind = find_report_flag(flag)->kind;
    try {
      if (!is_earlier_output(path, kind)) continue;
      guard.check(path, kind);
    } catch (const IoError&) {
      continue;  // It is an input, or cannot be read. The command has failed already.
    }
    save_error_report(flag, path, error);
  }
}

}  // namespace sametick::harness
