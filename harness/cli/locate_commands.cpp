// `replay` and `bisect`, which track one divergence down.
#include <fmt/format.h>

#include "base/operand.hpp"
#include "cli/commands.hpp"
#include "cli/origin_options.hpp"
#include "cli/run_operands.hpp"
#include "commands/bench.hpp"
#include "commands/bisect.hpp"
#include "commands/debugger.hpp"
#include "commands/replay.hpp"
#include "report/wording.hpp"
#include "scenario_file/scenario_file.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

Workspace make_workspace(const Options& options, Console& console) {
  return {
      .caller = &options.caller(),
      .overrides = options.overrides(),
      .ignore = options.all("--ignore"),
      .pictures = options.has("--html"),
      .show_progress = [&](double share, const std::string& words) { console.show_progress(share, words); },
      .origins = origin_options(options, console)};
}

int report_comparison(const Options& options, Console& console, ComparisonResult result) {
  put_into_words(result);
  const int code = console.report(result);
  return options.has("--git-bisect") && result.finding.divergence ? 1 : code;
}

// One operand is held against itself: on another build, or on a second run.
std::pair<ComparedRun, ComparedRun> runs_of_one(const Options& options, const Workspace& workspace) {
  const std::string& path = options.operands().front();
  const Launcher launcher_a = options.launcher("--exec-a");
  const Launcher launcher_b = options.launcher("--exec-b");
  const bool is_one_build = launcher_a.command == launcher_b.command;
  ComparedRun b = open_run(options, path, launcher_b);
  std::optional<ComparedRun> a;
  try {
    a = is_one_build ? b : open_run(options, path, launcher_a);
  } catch (const InputError&) {
    if (!b.is_from_trace || options.has("--exec-a")) throw;
    a = b;  // Nobody said that this build knows the trace.
  }
  b = run_anew(std::move(b), workspace.build_name(launcher_b));
  if (!a->is_from_trace) a->name = is_one_build ? "a pinned run" : workspace.build_name(launcher_a);
  if (!a->is_from_trace && is_one_build) {
    b.name = "an unpinned one";
    b.plan.variation.pinned = false;
  }
  return {std::move(*a), std::move(b)};
}

std::pair<ComparedRun, ComparedRun> runs_of_two(const Options& options, const Workspace& workspace) {
  ComparedRun a = open_run(options, options.operands()[0], options.launcher("--exec-a"));
  ComparedRun b = open_run(options, options.operands()[1], options.launcher("--exec-b"));
  if (a.name == b.name && !a.is_from_trace) {
    const bool is_one_build = a.source.launcher.command == b.source.launcher.command;
    a.name = is_one_build ? "one run" : workspace.build_name(a.source.launcher);
    b.name = is_one_build ? "another" : workspace.build_name(b.source.launcher);
  }
  return {std::move(a), std::move(b)};
}

// A child describes the simulation first. If set-up crashes there, it must do so where the debugger sees it.
ComparedRun open_run_to_debug(const Options& options, const std::string& path) {
  try {
    return open_run(options, path, options.launcher());
  } catch (const RunFailure&) {
    static_cast<void>(open_run(options, path, {.caller = &options.caller()}));
    throw;
  }
}

int replay_to_breakpoint(const Options& options, Console& console) {
  refuse_flags(options, {"--exec"}, "--break runs in this process, so start that program itself");
  refuse_flags(options, {"--json"}, "with --break, the simulation prints to standard output too");
  if (options.operands().size() > 1) throw InputError("--break", "it takes one trace or scenario");
  const Breakpoint breakpoint = parse_breakpoint(options.required("--break"));
  const std::string& path = options.operands().front();
  Variation variation;
  variation.pinned = !options.has("--unpinned");
  if (is_trace_file(path)) {
    variation = variation_of(*open_trace(path));
  } else {
    refuse_flags(options, {"--junit", "--markdown", "--html"},
                 "with --break, a scenario is compared with nothing");
  }
  enter_child_environment(options.caller(), variation);

  Workspace workspace = make_workspace(options, console);
  ComparedRun given = open_run_to_debug(options, path);
  ComparedRun run = run_anew(given, workspace.build_name(given.source.launcher));
  run.plan.variation = variation;
  run_with_breakpoint(run, breakpoint, options.caller());
  if (given.is_from_trace) return report_comparison(options, console, compare_replay(given, run, workspace));
  console.write(fmt::format("ran {} to tick {}\n", printable(path), run.plan.last_tick));
  return 0;
}

}  // namespace

int replay_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  if (options.has("--break")) return replay_to_breakpoint(options, console);
  for (const std::string& path : options.operands()) {
    if (is_trace_file(path)) continue;
    throw InputError(path,
                     "this is not a trace; `record` makes one of a scenario, and `bisect` takes either");
  }
  Workspace workspace = make_workspace(options, console);
  ComparisonResult result =
      replay(options.operands(), options.launcher(), options.number("--from"), workspace);
  Finding& finding = result.finding;
  if (finding.divergence) {
    std::vector<std::string> words = options.own_command({"bisect", as_operand(finding.name_a)});
    if (contains(options.operands(), finding.name_b)) words.push_back(as_operand(finding.name_b));
    for (std::string& word : options.given({"--exec", "--from", "--timeout", "--ignore"}))
      words.push_back(std::move(word));
    if (finding.help.empty()) finding.help = "look closer with: " + shell_line(words);
  }
  return report_comparison(options, console, std::move(result));
}

int bisect_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  const LeadOptions leads = options.leads();
  // Named after the file, since the name inside a trace comes from a stranger.
  const std::string stem = scenario_name(options.operands().front()) + ".bisect";
  check_kept_traces(leads, stem);
  Workspace workspace = make_workspace(options, console);
  auto [a, b] =
      options.operands().size() == 1 ? runs_of_one(options, workspace) : runs_of_two(options, workspace);
  ComparisonResult result = bisect(a, b, workspace);
  result.paths = options.operands();
  if (options.has("--html") && !result.finding.crash) {
    b.prepared.scenario = b.plan.scenario;  // Only the plan has a trace's inputs.
    result.costs = sample_system_costs({b.source.launcher, b.prepared});
  }
  if (!result.finding.leads.traces.empty()) keep_traces(leads, stem, result.finding);
  return report_comparison(options, console, std::move(result));
}

}  // namespace sametick::harness
