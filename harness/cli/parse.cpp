#include "cli/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

std::string long_name(const FlagSyntax& flag) { return split(flag.name, ',').front(); }

void declare(const CommandSyntax& command, const std::vector<FlagSyntax>& flags, CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  // Operands are left over, not declared, so that no bracket or comma in a path is taken for a list.
  app.allow_extras();
  for (const std::string& name : split(command.flags, ' ')) {
    const auto flag = std::find_if(flags.begin(), flags.end(),
                                   [&](const FlagSyntax& each) { return long_name(each) == name; });
    SAMETICK_ASSERT(flag != flags.end());
    if (flag->value == nullptr) {
      app.add_flag(flag->name)->description(flag->help)->disable_flag_override();
      continue;
    }
    app.add_option(flag->name)
        ->description(flag->help)
        ->type_name(flag->value)
        ->expected(1)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

std::string usage_of(const std::string& program, const CommandSyntax& command) {
  return program + " " + command.name + " " + command.operands;
}

// `unflagged` came after "--", so may look like anything.
std::vector<std::string> operands_of(const CLI::App& app, const std::vector<std::string>& unflagged,
                                     const std::string& program, const CommandSyntax& command) {
  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (word.size() < 2 || !word.starts_with('-')) continue;
    const std::string flag = word.substr(0, word.find('='));
    throw InputError(std::string("`") + command.name + "` has no flag " + flag +
                     suggest_name(flag, split(command.flags, ' ')));
  }
  operands.insert(operands.end(), unflagged.begin(), unflagged.end());
  if (operands.size() < command.operands_min || operands.size() > command.operands_max) {
    throw InputError(std::string(operands.size() < command.operands_min ? "too few" : "too many") +
                     " arguments; usage: " + usage_of(program, command));
  }
  return operands;
}

class HelpFormatter final : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string usage) : usage_(std::move(usage)) { column_width(28); }
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "Usage: " + usage_ + " [FLAGS]\n";
  }

 private:
  std::string usage_;
};

}  // namespace

Arguments parse_arguments(const std::vector<std::string>& argv, const std::vector<CommandSyntax>& commands,
                          const std::vector<FlagSyntax>& flags) {
  const std::string program = argv.front().substr(argv.front().find_last_of("/\\") + 1);
  const std::string first = argv.size() > 1 ? argv[1] : "";
  if (first == "--version") return {.text = std::string("sametick ") + version() + "\n"};
  CLI::App app(
      "Finds out whether a simulation reaches the same state on every tick, every time; and if not, where "
      "and why.",
      program);
  app.allow_windows_style_options(false);
  std::vector<std::string> names;
  for (const CommandSyntax& command : commands) {
    declare(command, flags, app);
    names.emplace_back(command.name);
  }
  if (first == "--help" || first == "-h" || first == "help") {
    app.formatter(std::make_shared<HelpFormatter>(program + " COMMAND"));
    return {.text = app.help() + "\n`" + program + " COMMAND --help` lists a command's flags.\n"};
  }
  if (first.empty())
    throw InputError("no command was given; try `" + program + " verify`, or `" + program + " --help`");
  const auto place = std::find(names.begin(), names.end(), first);
  if (place == names.end()) throw InputError("unknown command `" + first + "`" + suggest_name(first, names));
  const CommandSyntax& command = commands[static_cast<std::size_t>(place - names.begin())];

  // Parsed on its own, so that a file named like another command is still a file.
  CLI::App holder;
  holder.allow_windows_style_options(false);
  declare(command, flags, holder);
  CLI::App& chosen = *holder.get_subcommand(first);
  holder.require_subcommand(1);
  const auto dashes = std::find(argv.begin(), argv.end(), "--");
  const std::vector<std::string> unflagged(dashes == argv.end() ? dashes : dashes + 1, argv.end());
  try {
    holder.parse(std::vector<std::string>(std::reverse_iterator(dashes), argv.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    chosen.formatter(std::make_shared<HelpFormatter>(usage_of(program, command)));
    return {.text = chosen.help()};
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  Arguments arguments{.command = first, .operands = operands_of(chosen, unflagged, program, command)};
  for (const FlagSyntax& flag : flags) {
    const CLI::Option* option = chosen.get_option_no_throw(long_name(flag));
    if (option == nullptr || option->count() == 0) continue;
    if (flag.value != nullptr && !flag.repeats && option->count() > 1)
      throw InputError(long_name(flag), "it was given more than once");
    arguments.flags[long_name(flag)] = option->results();
  }
  return arguments;
}

}  // namespace sametick::harness
