// The commands that hunt one divergence down.
#include <fmt/format.h>

#include "base/operand.hpp"
#include "cli/commands.hpp"
#include "cli/sides.hpp"
#include "commands/bench.hpp"
#include "commands/bisect.hpp"
#include "commands/debugger.hpp"
#include "commands/replay.hpp"
#include "scenario_file/scenario_file.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

HuntOptions hunt_options(const Options& options, Console& console) {
  return {
      .caller = &options.caller(),
      .overrides = options.overrides(),
      .pictures = options.has("--html"),
      .show_progress = [&](double share, const std::string& words) { console.show_progress(share, words); }};
}

int report_comparison(const Options& options, Console& console, const ComparisonResult& result) {
  const int code = console.report(result);
  return options.has("--git-bisect") && result.finding.divergence ? 1 : code;
}

// One operand is held against itself: on another build, or on a second run.
std::pair<RunSide, RunSide> sides_of_one(const Options& options, const Hunt& hunt) {
  const std::string& path = options.operands().front();
  const Launcher launcher_a = options.launcher("--exec-a");
  const Launcher launcher_b = options.launcher("--exec-b");
  const bool is_one_build = launcher_a.command == launcher_b.command;
  RunSide b = open_side(options, path, launcher_b);
  std::optional<RunSide> a;
  try {
    a = is_one_build ? b : open_side(options, path, launcher_a);
  } catch (const InputError&) {
    if (!b.is_from_trace || options.has("--exec-a")) throw;
    a = b;  // Nobody said that this build knows the trace.
  }
  b = run_anew(std::move(b), hunt.build_name(launcher_b));
  if (!a->is_from_trace) a->name = is_one_build ? "a pinned run" : hunt.build_name(launcher_a);
  if (!a->is_from_trace && is_one_build) {
    b.name = "an unpinned one";
    b.plan.variation.pinned = false;
  }
  return {std::move(*a), std::move(b)};
}

std::pair<RunSide, RunSide> sides_of_two(const Options& options, const Hunt& hunt) {
  RunSide a = open_side(options, options.operands()[0], options.launcher("--exec-a"));
  RunSide b = open_side(options, options.operands()[1], options.launcher("--exec-b"));
  if (a.name == b.name && !a.is_from_trace) {
    const bool is_one_build = a.launcher.command == b.launcher.command;
    a.name = is_one_build ? "one run" : hunt.build_name(a.launcher);
    b.name = is_one_build ? "another" : hunt.build_name(b.launcher);
  }
  return {std::move(a), std::move(b)};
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

  Hunt hunt(hunt_options(options, console));
  RunSide given = open_side(options, path, options.launcher());
  RunSide run = run_anew(given, hunt.build_name(given.launcher));
  run.plan.variation = variation;
  run_with_breakpoint(run, breakpoint, options.caller());
  if (given.is_from_trace) return report_comparison(options, console, compare_replay(given, run, hunt));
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
  Hunt hunt(hunt_options(options, console));
  ComparisonResult result =
      replay(options.operands(), options.launcher(), options.number("--from", 0, UINT64_MAX), hunt);
  Finding& finding = result.finding;
  if (finding.divergence) {
    std::vector<std::string> words = options.own_command({"bisect", as_operand(finding.name_a)});
    if (contains(options.operands(), finding.name_b)) words.push_back(as_operand(finding.name_b));
    for (const char* flag : {"--exec", "--from", "--timeout"}) {
      if (options.has(flag)) words.insert(words.end(), {flag, *options.text(flag)});
    }
    if (finding.help.empty()) finding.help = "look closer with: " + shell_line(words);
  }
  return report_comparison(options, console, result);
}

int bisect_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  const LeadOptions leads = options.leads();
  // Named after the file, since the name inside a trace comes from a stranger.
  const std::string stem = scenario_name(options.operands().front()) + ".bisect";
  check_kept_traces(leads, stem);
  Hunt hunt(hunt_options(options, console));
  auto [a, b] = options.operands().size() == 1 ? sides_of_one(options, hunt) : sides_of_two(options, hunt);
  ComparisonResult result = bisect(a, b, hunt);
  result.paths = options.operands();
  if (options.has("--html")) {
    b.prepared.scenario = b.plan.scenario;  // Only the plan has a trace's inputs.
    result.costs = sample_system_costs({b.launcher, b.prepared});
  }
  if (!result.finding.traces.empty()) keep_traces(leads, stem, result.finding);
  return report_comparison(options, console, result);
}

}  // namespace sametick::harness
