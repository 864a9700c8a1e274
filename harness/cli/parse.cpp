#include "cli/parse.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kHelpColumn = 34;

std::string long_name(const FlagSyntax& flag) { return split(flag.name, ',').front(); }

// Both of these run before CLI::Range, which reads 010 as 8, lets -1 wrap around, and finds NaN in any range.
std::string rewrite_as_decimal(std::string& text) {
  const auto number = parse_unsigned(text);
  if (!number) return fmt::format("`{}` is not a whole number from 0 to {}", text, UINT64_MAX);
  text = std::to_string(*number);
  return "";
}

std::string require_real(const std::string& text) {
  const auto number = parse_double(text);
  return number && !std::isnan(*number) ? "" : fmt::format("`{}` is not a number", text);
}

void restrict_values(CLI::Option& option, const FlagValues& values) {
  if (const auto* whole = std::get_if<WholeRange>(&values)) {
    option.transform(CLI::Validator(rewrite_as_decimal, ""));
    if (whole->min == 0 && whole->max == UINT64_MAX) return;
    option.check(CLI::Range(whole->min, whole->max, fmt::format("{}..{}", whole->min, whole->max)));
  } else if (const auto* real = std::get_if<RealRange>(&values)) {
    option.check(require_real);
    option.check(CLI::Range(real->min, real->max, fmt::format("{}..{}", real->min, real->max)));
  } else if (const auto* choices = std::get_if<Choices>(&values)) {
    option.check(CLI::IsMember(*choices));
  }
}

void declare_flags(CLI::App& app, const CommandSyntax& command, const std::vector<FlagSyntax>& flags) {
  for (const std::string& name : split(command.flags, ' ')) {
    const auto flag = std::find_if(flags.begin(), flags.end(),
                                   [&](const FlagSyntax& each) { return long_name(each) == name; });
    SAMETICK_ASSERT(flag != flags.end());
    if (flag->value == nullptr) {
      app.add_flag(flag->name)->description(flag->help)->disable_flag_override();
      continue;
    }
    CLI::Option* option = app.add_option(flag->name)->description(flag->help)->type_name(flag->value);
    option->expected(1)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    restrict_values(*option, flag->values);
  }
}

// `after_dashes` came after "--", so they are operands even if they look like flags.
std::vector<std::string> operands_of(const CLI::App& app, const std::vector<std::string>& after_dashes,
                                     const CommandSyntax& command) {
  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (word.size() < 2 || !word.starts_with('-')) continue;
    const std::string flag = word.substr(0, word.find('='));
    throw InputError(std::string("`") + command.name + "` has no flag " + flag +
                     suggest_name(flag, split(command.flags, ' ')));
  }
  operands.insert(operands.end(), after_dashes.begin(), after_dashes.end());
  if (operands.size() < command.operands_min || operands.size() > command.operands_max) {
    throw InputError(std::string(operands.size() < command.operands_min ? "too few" : "too many") +
                     " arguments; usage: " + app.get_name());
  }
  return operands;
}

std::string program_help(const std::string& program, const std::vector<CommandSyntax>& commands) {
  CLI::App app(
      "Finds out whether a simulation reaches the same state on every tick, every time; and if not, where "
      "and why.",
      program);
  app.add_flag("--version")->description("Print the version and exit");
  for (const CommandSyntax& command : commands)
    app.add_subcommand(command.name, command.summary)->group("Commands");
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.footer("`" + program + " COMMAND --help` lists a command's flags.");
  return app.help();
}

// The command is an App of its own and no subcommand, so that a file named like another command is still a
// file.
Arguments parse_command(const std::vector<std::string>& argv, const std::string& program,
                        const CommandSyntax& command, const std::vector<FlagSyntax>& flags) {
  CLI::App app(command.summary, fmt::format("{} {} {}", program, command.name, command.operands));
  app.get_formatter()->column_width(kHelpColumn);
  app.allow_windows_style_options(false);
  // Operands are left over and not declared, because CLI11 would take a path such as [a,b] for a list.
  app.allow_extras();
  declare_flags(app, command, flags);
  const auto dashes = std::find(argv.begin(), argv.end(), "--");
  try {
    app.parse(std::vector<std::string>(std::reverse_iterator(dashes), argv.rend() - 2));
  } catch (const CLI::ParseError& error) {
    if (app.count("--help") > 0) return {.text = app.help()};
    throw InputError(error.what());
  }
  const std::vector<std::string> after_dashes(dashes == argv.end() ? dashes : dashes + 1, argv.end());
  Arguments arguments{.command = command.name, .operands = operands_of(app, after_dashes, command)};
  for (const FlagSyntax& flag : flags) {
    const CLI::Option* option = app.get_option_no_throw(long_name(flag));
    if (option == nullptr || option->count() == 0) continue;
    if (flag.value != nullptr && !std::holds_alternative<Repeated>(flag.values) && option->count() > 1)
      throw InputError(long_name(flag), "it was given more than once");
    arguments.flags[long_name(flag)] = option->results();
  }
  return arguments;
}

}  // namespace

Arguments parse_arguments(const std::vector<std::string>& argv, const std::vector<CommandSyntax>& commands,
                          const std::vector<FlagSyntax>& flags) {
  const std::string program = argv.front().substr(argv.front().find_last_of("/\\") + 1);
  const std::string first = argv.size() > 1 ? argv[1] : "";
  if (first == "--version") return {.text = std::string("sametick ") + version() + "\n"};
  if (first == "--help" || first == "-h" || first == "help") return {.text = program_help(program, commands)};
  if (first.empty())
    throw InputError("no command was given; try `" + program + " verify`, or `" + program + " --help`");
  std::vector<std::string> names;
  for (const CommandSyntax& command : commands) {
    if (command.name == first) return parse_command(argv, program, command, flags);
    names.emplace_back(command.name);
  }
  throw InputError("unknown command `" + first + "`" + suggest_name(first, names));
}

}  // namespace sametick::harness
