// The program that carries out every command. sametick_main starts it, and so keeps it out of the game's
// process.
#include "cli/main.hpp"

#include <cstdio>

#include "base/files.hpp"
#include "base/text.hpp"
#include "commands/selection.hpp"
#include "launch/describe.hpp"
#include "launch/timings.hpp"
#include "process/arguments.hpp"
#include "process/process.hpp"
#include "protocol/check_id.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {
namespace {

void list_scenarios(const std::string& path, ToolResult& result) {
  const Selection selection{.paths = {path}};
  for (const ScenarioFile& file : select_scenarios(find_scenarios(selection.paths), selection))
    result.scenarios.emplace_back(file.scenario.name, file.scenario.path);
}

void time_scenario(CallingProgram& caller, const std::string& path, ToolResult& result) {
  const Scenario scenario = prepare({.caller = &caller}, load_scenario(path, check_names())).scenario;
  result.ticks = scenario.ticks;
  InputFile timings(caller.ask({.run = timed_plan(scenario, Work::kTimeTicks, 1)}).output_path);
  read_timings(timings,
               [&](const Span& span) { result.nanoseconds += span.work == kTickWork ? span.length_ns : 0; });
}

void answer_question(CallingProgram& caller, const std::string& path) {
  ToolResult result;
  try {
    caller.purpose == Caller::Purpose::kListScenarios ? list_scenarios(path, result)
                                                      : time_scenario(caller, path, result);
  } catch (const IoError& error) {
    result = {.error = error.what(), .is_io_error = true};
  } catch (const std::exception& error) {
    result = {.error = error.what()};
  }
  replace_file(caller.exchange_file("result"), serialize(result));
}

int run_tool(std::vector<std::string> words) {
  const bool is_called = words.size() >= 3 && words[1] == kCallerFlag;
  CallingProgram caller(is_called ? caller_from_word(words[2]) : Caller{.typed = {words.at(0)}});
  if (is_called) {
    end_with_parent();
    words.erase(words.begin() + 1, words.begin() + 3);
  }
  if (caller.purpose != Caller::Purpose::kCommand) {
    answer_question(caller, words.at(1));
    return 0;
  }
  words.front() = join(caller.typed, " ");
  return run_command(caller, words);
}

}  // namespace
}  // namespace sametick::harness

int main(int argc, char** argv) {
  using namespace sametick::harness;
  try {
    return run_tool(utf8_arguments(argc, argv));
  } catch (const NeedsCaller&) {
    return kNeedsCallerExitCode;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", printable(error.what()).c_str());
    return 3;
  }
}
