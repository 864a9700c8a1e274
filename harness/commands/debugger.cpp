#include "commands/debugger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/operand.hpp"
#include "base/text.hpp"
#include "scenario/number_text.hpp"
#include "trace/trace_reader.hpp"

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

// The hooks that run between ticks, and so have a breakpoint of their own.
constexpr Hook kBreakableHooks[] = {Hook::kFrame, Hook::kPresent, Hook::kSave, Hook::kLoad};
// Tells a hook from a system of the same name.
constexpr std::string_view kHookSuffix = "-hook";

std::vector<std::string> system_names(const std::vector<Phase>& phases) {
  std::vector<std::string> names;
  for (const Phase& phase : phases) {
    if (!phase.is_group && !phase.is_hook) names.push_back(phase.name);
  }
  return names;
}

std::string breakpoint_text(const Breakpoint& breakpoint, const std::vector<Phase>& phases) {
  std::string name = breakpoint.system;
  if (breakpoint.hook != Hook::kNone) {
    name = hook_name(breakpoint.hook);
    if (contains(system_names(phases), name)) name += kHookSuffix;
  }
  return std::to_string(breakpoint.tick) + (name.empty() ? "" : ":" + name);
}

void resolve_name(const std::vector<Phase>& phases, Breakpoint& breakpoint) {
  std::vector<std::string> names = system_names(phases);
  if (breakpoint.system.empty() || contains(names, breakpoint.system)) return;
  for (const Hook hook : kBreakableHooks) {
    const std::string& name = names.emplace_back(hook_name(hook));
    if (breakpoint.system != name && breakpoint.system != name + std::string(kHookSuffix)) continue;
    breakpoint = {.tick = breakpoint.tick, .hook = hook};
    return;
  }
  throw InputError("--break", fmt::format("the simulation has no system `{}`{}", breakpoint.system,
                                          suggest_name(breakpoint.system, names)));
}

void require_tick_in_run(const ComparedRun& run, const Breakpoint& breakpoint) {
  const bool is_before_first_tick =
      breakpoint.hook == Hook::kLoad ? breakpoint.tick == loaded_tick(run.plan) : breakpoint.tick == 0;
  const Tick first = first_expected_tick(run.plan);
  if (is_before_first_tick || (breakpoint.tick >= first && breakpoint.tick <= run.plan.last_tick)) return;
  throw InputError("--break", fmt::format("{} runs ticks {} to {}, and not tick {}", run.path, first,
                                          run.plan.last_tick, breakpoint.tick));
}

}  // namespace

std::vector<std::string> debuggable(const std::vector<std::string>& exec) {
  return exec.size() == 1 ? exec : std::vector<std::string>();
}

Breakpoint breakpoint_before(const Divergence& divergence) {
  const bool is_in_hook = divergence.system.empty() && contains(kBreakableHooks, divergence.hook);
  return {divergence.tick, divergence.system, is_in_hook ? divergence.hook : Hook::kNone};
}

Breakpoint breakpoint_before(const Crash& crash, std::optional<Tick> loaded) {
  if (loaded && crash.tick == loaded) return {.tick = *loaded, .hook = Hook::kLoad};
  return {crash.tick.value_or(0), crash.system};
}

bool reaches_guilty_code(const std::string& probe_path, const Divergence& divergence) {
  const Breakpoint breakpoint = breakpoint_before(divergence);
  const auto trace = open_trace(probe_path, {.state = false});
  const TickRecord* record = trace->next();
  // A run that was loaded at this tick did nothing else to reach it.
  if (record != nullptr && record->tick == divergence.tick && record->checkpoint)
    return breakpoint.hook == Hook::kLoad;
  if (breakpoint.system.empty() && breakpoint.hook == Hook::kNone) return true;
  while (record != nullptr && record->tick < divergence.tick) record = trace->next();
  return record != nullptr && std::ranges::any_of(record->steps, [&](const Step& step) {
           const Phase& phase = trace->header().phases[step.phase];
           return phase.name == (phase.is_hook ? hook_name(breakpoint.hook) : breakpoint.system);
         });
}

std::string debugger_command(const std::vector<std::string>& program, const Runtime& runtime,
                             const std::string& path, const Breakpoint& breakpoint,
                             const std::vector<Phase>& phases, const std::vector<std::string>& flags) {
  if (program.empty() || is_script(program.front())) return {};
  // gdb would stop in the runtime's own code.
  if (runtime.is_registered() && !runtime.stops_debugger) return {};
  std::vector<std::string> words;
  if (!runtime.stops_debugger) words = {"gdb", "-ex", "run", "--args"};
  words.insert(words.end(), program.begin(), program.end());
  words.insert(words.end(), {"replay", as_operand(path)});
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"--break", breakpoint_text(breakpoint, phases)});
  return shell_line(words);
}

std::string debugger_command(const ComparedRun& run, const Workspace& workspace, const Breakpoint& breakpoint,
                             std::optional<Tick> from) {
  std::vector<std::string> flags;
  if (!run.is_from_trace) flags = workspace.overrides.flags();
  if (!run.is_from_trace && !run.plan.variation.pinned) flags.emplace_back("--unpinned");
  if (!from && run.is_from_trace) from = run.from;
  if (from) flags.insert(flags.end(), {"--from", std::to_string(*from)});
  const Launcher& launcher = run.source.launcher;
  return debugger_command(
      workspace.is_this_build(launcher) ? workspace.caller->typed : debuggable(launcher.command),
      run.prepared.description.runtime, run.path, breakpoint, run.prepared.description.phases, flags);
}

Breakpoint parse_breakpoint(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::optional<Tick> tick = parse_unsigned(text.substr(0, colon));
  if (!tick || text.ends_with(':'))
    throw InputError("--break", fmt::format("`{}` is not of the form TICK, TICK:SYSTEM or TICK:HOOK", text));
  return {*tick, colon == std::string::npos ? "" : text.substr(colon + 1)};
}

void enter_child_environment(CallingProgram& caller, const Variation& variation) {
  caller.ask({.describe = Plan{.variation = variation}});
}

void run_with_breakpoint(ComparedRun& run, Breakpoint breakpoint, CallingProgram& caller) {
  const std::string name = breakpoint.system;
  resolve_name(run.prepared.description.phases, breakpoint);
  // The trace of a crash ends before the tick that crashed.
  if (run.knows_later_inputs && breakpoint.tick >= run.plan.last_tick)
    run.plan.last_tick = std::min(run.plan.scenario.ticks - 1, breakpoint.tick) + 1;
  require_tick_in_run(run, breakpoint);
  run.plan.recording.systems = run.has_systems;
  add_state_range(run.plan, breakpoint.tick, breakpoint.tick);
  Request request{.run = run.plan};
  request.run->breakpoint = breakpoint;
  const CallingProgram::Answer answer = caller.ask(request);
  run.trace_path = answer.output_path;
  run.source.can_run = false;  // The user is in a debugger, and has asked for this one run.
  if (!answer.reply.hit_breakpoint)
    throw InputError("--break", fmt::format("{} did not run on tick {}", name, breakpoint.tick));
}

}  // namespace sametick::harness
