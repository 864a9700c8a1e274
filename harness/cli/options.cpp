#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/catalog.hpp"
#include "cli/outputs.hpp"
#include "cli/program_flags.hpp"
#include "launch/machine.hpp"
#include "launch/program_process.hpp"
#include "scenario/number_text.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kSeedsMax = 1'000'000'000;
constexpr std::uint64_t kShardsMax = 100'000;

std::optional<std::pair<std::uint64_t, std::uint64_t>> two_numbers(const std::string& text,
                                                                   std::string_view between) {
  const std::size_t at = text.find(between);
  if (at == std::string::npos) return std::nullopt;
  const auto first = parse_unsigned(text.substr(0, at));
  const auto second = parse_unsigned(text.substr(at + between.size()));
  if (!first || !second || *first > *second) return std::nullopt;
  return std::pair(*first, *second);
}

}  // namespace

std::vector<std::string> Options::own_command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words = caller_.typed;
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::vector<std::string> Options::all(const std::string& flag) const {
  return has(flag) ? arguments_.flags.at(flag) : std::vector<std::string>();
}

std::optional<std::string> Options::text(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  if (all(flag).back().empty()) throw InputError(flag, "its value is empty");
  return all(flag).back();
}

std::vector<std::string> Options::given(const std::vector<std::string>& flags) const {
  std::vector<std::string> words;
  for (const std::string& flag : flags) {
    for (const std::string& value : all(flag)) words.insert(words.end(), {flag, value});
  }
  return words;
}

std::string Options::required(const std::string& flag) const {
  if (!has(flag)) throw InputError(fmt::format("`{}` needs {}", command(), flag));
  return *text(flag);
}

std::optional<std::uint64_t> Options::number(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const auto value = parse_unsigned(*text(flag));
  SAMETICK_ASSERT(value.has_value());
  return value;
}

std::optional<double> Options::real(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  const auto value = parse_double(*text(flag));
  SAMETICK_ASSERT(value.has_value());
  return value;
}

std::size_t Options::choice(const std::string& flag, const std::vector<std::string>& choices) const {
  if (!has(flag)) return 0;
  const auto found = std::find(choices.begin(), choices.end(), *text(flag));
  SAMETICK_ASSERT(found != choices.end());
  return static_cast<std::size_t>(found - choices.begin());
}

Launcher Options::launcher(const std::string& flag) const {
  Launcher launcher{.echo_output = has("--show-output")};
  const std::string given = has(flag) ? flag : "--exec";
  launcher.command = has(given) ? split_command(*text(given)) : caller_.command;
  if (!has(given)) launcher.start_folder = caller_.start_folder;
  if (has("--program"))
    launcher = {.command = program_command(*text("--program")),
                .echo_output = launcher.echo_output,
                .program = make_program(*this)};
  if (launcher.command.empty())
    throw InputError("the tool has no simulation of its own: run your program, or name it with --exec");
  if (const auto seconds = real("--timeout")) launcher.timeout = std::chrono::duration<double>(*seconds);
  return launcher;
}

// Runs of an unmodified program may share files or ports that we know nothing of.
Workers Options::workers() const {
  if (has("--jobs") || has("--program")) return Workers(static_cast<unsigned>(number("--jobs").value_or(1)));
  return Workers(usable_cores(), usable_memory_bytes());
}

Overrides Options::overrides() const {
  Overrides overrides{.seed = number("--seed"), .ticks = number("--ticks")};
  for (const std::string& setting : all("--set")) {
    const std::size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw InputError("--set", fmt::format("`{}` is not of the form PARAM=VALUE", setting));
    overrides.params[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return overrides;
}

Selection Options::selection() const {
  Selection selection{.filter = text("--filter").value_or("")};
  if (!operands().empty() || has("--program")) selection.paths = operands();
  if (const auto seeds = text("--seeds")) {
    if (has("--seed")) throw InputError("--seeds", "it cannot be used with --seed");
    selection.seeds = two_numbers(*seeds, "..");
    if (!selection.seeds)
      throw InputError("--seeds", fmt::format("`{}` is not a range such as 1..100", *seeds));
    if (selection.seeds->second - selection.seeds->first >= kSeedsMax) {
      throw InputError("--seeds", fmt::format("a sweep has at most {} seeds", kSeedsMax));
    }
  }
  if (const auto shard = text("--shard")) {
    const auto parts = two_numbers(*shard, "/");
    if (!parts || parts->first == 0 || parts->second > kShardsMax) {
      throw InputError("--shard", fmt::format("`{}` is not K/N, with K from 1 to N, and N at most {}", *shard,
                                              kShardsMax));
    }
    selection.shard = static_cast<std::uint32_t>(parts->first);
    selection.shards = static_cast<std::uint32_t>(parts->second);
  }
  return selection;
}

LogOptions Options::logs() const {
  // The output of a program is compared by lines without being asked, so its --mask needs no --lines.
  const bool by_lines = has("--lines") || (has("--mask") && has("--program"));
  if (has("--mask") && !by_lines) throw InputError("--mask", "it hides parts of lines, so it needs --lines");
  for (const char* flag : {"--tick-column", "--id-column", "--hash-column"}) {
    if (has(flag) && (by_lines || has("--pattern")))
      throw InputError(flag, "it cannot be used with --lines or --pattern, which read no columns");
  }
  for (const char* flag : {"--ignore", "--restart"}) {
    if (has(flag) && by_lines) throw InputError(flag, "it cannot be used with --lines; --mask hides text");
  }
  const bool is_rollback = text("--restart") == "rollback";
  return {.tick_column = text("--tick-column").value_or(""),
          .id_column = text("--id-column").value_or(""),
          .hash_column = text("--hash-column").value_or(""),
          .patterns = all("--pattern"),
          .restart = !has("--restart") ? Restart::kUnknown
                     : is_rollback     ? Restart::kRollback
                                       : Restart::kMatch,
          .lines = by_lines,
          .masks = all("--mask")};
}

LeadOptions Options::leads() const {
  LeadOptions leads{.program = caller_.typed, .overrides = overrides(), .guard = guard_of_inputs(*this)};
  if (has("--rerun-as")) leads.rerun_as = split_command(*text("--rerun-as"));
  if (has("--exec")) leads.exec = launcher().command;
  leads.flags = given({"--exec", "--golden-dir", "--timeout"});
  leads.is_of_program = has("--program");
  if (leads.is_of_program) {
    const std::vector<std::string> flags = program_flags(*this);
    leads.flags.insert(leads.flags.begin(), flags.begin(), flags.end());
  }
  leads.verify_flags = given({"--from", "--ignore"});
  leads.artifacts_folder = text("--artifacts").value_or(leads.artifacts_folder);
  return leads;
}

VerifyOptions Options::verify_options() const {
  check_program_flags(*this);
  VerifyOptions options{.lab = {.launcher = launcher(), .pictures = has("--html")}};
  options.lab.runs = static_cast<std::uint32_t>(number("--runs").value_or(options.lab.runs));
  for (const std::string& command : all("--against"))
    options.lab.other_builds.push_back(has("--program") ? program_command(command) : split_command(command));
  options.golden_folder = text("--golden-dir").value_or(options.golden_folder);
  if (!has("--program")) options.ignore = all("--ignore");
  options.checks = options.required_checks = split(join(all("--checks"), ","), ',');
  if (has("--checks") && options.checks.empty()) throw InputError("--checks", "it names no check");
  for (const std::string& name : options.checks) {
    if (contains(check_names(), name)) continue;
    throw InputError("--checks",
                     fmt::format("unknown check `{}`{}", name, suggest_name(name, check_names())));
  }
  // Naming another build asks for its check.
  if (has("--against") && has("--checks")) options.checks.emplace_back("build");
  return options;
}

Prepared Options::prepare_operand(const std::string& flag) const {
  return prepare(launcher(flag), load_scenario(operands().front(), check_names()), overrides());
}

}  // namespace sametick::harness
