#include "cli/program_flags.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "cli/run_operands.hpp"
#include "launch/program.hpp"
#include "launch/program_process.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kDefaultSeed = 1;

std::vector<std::string> flags_with_values() {
  return {"--program",     "--log",     "--name",    "--tick-column", "--id-column",
          "--hash-column", "--pattern", "--restart", "--mask"};
}

// That of the file which the program is given first, such as a script; or else the program's.
std::string default_name(const std::string& line) {
  std::vector<std::string> words = split_command(line);
  while (words.size() > 1 && (words[0] == "env" || contains(words[0], '='))) words.erase(words.begin());
  const auto operand = std::find_if(words.begin() + 1, words.end(),
                                    [](const std::string& word) { return !word.starts_with('-'); });
  const std::string& path = operand != words.end() && is_plain_file(*operand) ? *operand : words[0];
  std::string name = path.substr(path.rfind('/') + 1);
  name.resize(std::min(name.find_first_of(".;&|<>()$`*? "), name.size()));
  return name.empty() ? "program" : name;
}

void check_golden_name(const std::string& name) {
  const std::vector<std::string> parts = split(name, '/');
  if (join(parts, "/") != name || contains(parts, "..") || contains(parts, ".") || contains(name, '\\') ||
      printable(name) != name)
    throw InputError("--name", fmt::format("`{}` cannot name a file inside the folder of goldens", name));
}

}  // namespace

std::vector<std::string> program_flags(const Options& options) {
  std::vector<std::string> words = options.given(flags_with_values());
  if (options.has("--lines")) words.emplace_back("--lines");
  if (options.has("--portable")) words.emplace_back("--portable");
  return words;
}

void check_program_flags(const Options& options) {
  if (!options.has("--program")) {
    const std::vector<std::string> stray = program_flags(options);
    if (!stray.empty())
      throw InputError(stray.front(), "it is for an unmodified program, so it needs --program");
    return;
  }
  if (!options.operands().empty()) {
    throw InputError("--program",
                     fmt::format("it takes no scenario, so `{}` is left over; put the whole command "
                                 "in quotes",
                                 options.operands().front()));
  }
  refuse_flags(options, {"--exec", "--ticks", "--set", "--filter", "--from", "--prune"},
               "it is for scenarios, and cannot be used with --program");
  if (!has_placeholder({options.required("--program")}, "{seed}"))
    refuse_flags(options, {"--seed", "--seeds"},
                 "the command has no {seed}, so every seed would be the same run");
  if (const auto name = options.text("--name")) check_golden_name(*name);
  if (options.command() != "verify" && !options.has("--name"))
    throw InputError(fmt::format("`{} --program` needs --name, for the golden", options.command()));
}

std::shared_ptr<Program> make_program(const Options& options) {
  ProgramOptions program{options.text("--log").value_or(""), {options.logs(), options.all("--ignore")}};
  // A wrong expression should not have to wait for a run.
  static_cast<void>(compile_patterns(program.reading.logs.patterns, "--pattern"));
  static_cast<void>(compile_patterns(program.reading.logs.masks, "--mask"));
  if (!options.has("--portable") && !contains(split(join(options.all("--checks"), ","), ','), "libm"))
    program.skips["libm"] = "add --portable if the results must be the same on other machines too";
  if (!options.has("--name")) {
    program.skips["golden"] = "the program has no --name, and so no golden";
  } else if (options.has("--ignore")) {
    program.skips["golden"] = "a golden's digests cover the ignored columns too";
  }
  return std::make_shared<Program>(std::move(program));
}

ScenarioFile scenario_of_program(const Options& options) {
  return {.scenario = {.name = options.text("--name").value_or(default_name(options.required("--program"))),
                       .simulation = "program",
                       .seed = kDefaultSeed,
                       .ticks = 0,  // Only a run can tell.
                       .golden = options.has("--name")},
          .is_named = true};
}

}  // namespace sametick::harness
