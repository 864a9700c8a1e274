#include "commands/debugger.hpp"

#include <fmt/format.h>

#include "base/operand.hpp"
#include "base/text.hpp"
#include "scenario/number_text.hpp"

namespace sametick::harness {
namespace {

bool is_script(const std::string& program) {
  char start[2] = {};
  try {
    return is_plain_file(program) && InputFile(program).read(start, 2) == 2 && start[0] == '#' &&
           start[1] == '!';
  } catch (const IoError&) {
    return false;
  }
}

void check_breakpoint(const RunSide& side, const Breakpoint& breakpoint) {
  const Tick first = side.plan.start.has_value() ? side.first_tick() + 1 : 0;
  if (breakpoint.tick < first || breakpoint.tick > side.plan.last_tick) {
    throw InputError("--break", fmt::format("{} runs ticks {} to {}, and not tick {}", side.path, first,
                                            side.plan.last_tick, breakpoint.tick));
  }
  std::vector<std::string> systems;
  for (const Phase& phase : side.prepared.description.phases) {
    if (!phase.is_group && !phase.is_hook) systems.push_back(phase.name);
  }
  if (breakpoint.system.empty() || contains(systems, breakpoint.system)) return;
  throw InputError("--break", fmt::format("the simulation has no system `{}`{}", breakpoint.system,
                                          suggest_name(breakpoint.system, systems)));
}

}  // namespace

std::vector<std::string> debuggable(const std::vector<std::string>& exec) {
  return exec.size() == 1 ? exec : std::vector<std::string>();
}

std::string debugger_command(const std::vector<std::string>& program, const std::string& trace,
                             const Divergence& divergence, const std::vector<std::string>& flags) {
  if (program.empty() || is_script(program.front())) return {};
  std::vector<std::string> words = {"gdb", "-ex", "run", "--args"};
  words.insert(words.end(), program.begin(), program.end());
  words.insert(words.end(), {"replay", as_operand(trace)});
  words.insert(words.end(), flags.begin(), flags.end());
  words.emplace_back("--break");
  words.push_back(std::to_string(divergence.tick) +
                  (divergence.system.empty() ? "" : ":" + divergence.system));
  return shell_line(words);
}

std::string debugger_command(const RunSide& side, const Hunt& hunt, const Divergence& divergence,
                             std::optional<Tick> from) {
  if (side.plan.start.has_value() && divergence.tick <= side.first_tick()) return {};  // No step leads there.
  std::vector<std::string> flags;
  if (!side.is_from_trace) flags = hunt.overrides.flags();
  if (!side.is_from_trace && !side.plan.variation.pinned) flags.emplace_back("--unpinned");
  if (!from) from = side.from;
  if (from) flags.insert(flags.end(), {"--from", std::to_string(*from)});
  return debugger_command(
      hunt.is_this_build(side.launcher) ? hunt.caller->typed : debuggable(side.launcher.command), side.path,
      divergence, flags);
}

Breakpoint parse_breakpoint(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::optional<Tick> tick = parse_unsigned(text.substr(0, colon));
  if (!tick || text.ends_with(':'))
    throw InputError("--break", fmt::format("`{}` is not of the form TICK or TICK:SYSTEM", text));
  return {*tick, colon == std::string::npos ? "" : text.substr(colon + 1)};
}

void enter_child_environment(CallingProgram& caller, const Variation& variation) {
  caller.ask({.describe = Plan{.variation = variation}});
}

void run_with_breakpoint(RunSide& side, const Breakpoint& breakpoint, CallingProgram& caller) {
  check_breakpoint(side, breakpoint);
  side.plan.recording.systems = side.has_systems;
  add_state_range(side.plan, breakpoint.tick, breakpoint.tick);
  Request request{.run = side.plan};
  request.run->breakpoint = breakpoint;
  const CallingProgram::Answer answer = caller.ask(request);
  side.trace_path = answer.output_path;
  if (!answer.reply.hit_breakpoint)
    throw InputError("--break", fmt::format("{} did not run on tick {}", breakpoint.system, breakpoint.tick));
}

}  // namespace sametick::harness
