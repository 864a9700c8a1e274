// The commands that hunt one divergence down.
#include <fmt/core.h>

#include <algorithm>

#include "checks/catalog.hpp"
#include "cli/commands.hpp"
#include "locate/bisect.hpp"
#include "locate/debugger.hpp"
#include "locate/replay.hpp"
#include "report/json_writer.hpp"
#include "scenario/scenario_file.hpp"
#include "suite/bench.hpp"
#include "suite/shrink.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr double kBudgetSecondsMax = 1e7;

HuntOptions hunt_options(const Options& options, Console& console) {
  return {
      .program = options.program(),
      .overrides = options.overrides(),
      .pictures = options.has("--html"),
      .show_progress = [&](double share, const std::string& words) { console.show_progress(share, words); }};
}

void refuse_flags(const Options& options, const std::vector<std::string>& flags, const std::string& reason) {
  for (const std::string& flag : flags) {
    if (options.has(flag)) throw InputError(flag, reason);
  }
}

void refuse_overrides_of_traces(const Options& options) {
  if (std::all_of(options.operands().begin(), options.operands().end(), is_trace_file)) {
    refuse_flags(options, {"--seed", "--ticks", "--set", "--unpinned"},
                 "it is for a scenario; a trace is run as it was recorded");
  }
}

RunSide open_side(const Options& options, const std::string& path, const Launcher& launcher) {
  if (is_trace_file(path)) return trace_side(launcher, path, options.number("--from", 0, UINT64_MAX));
  if (options.operands().size() == 1) refuse_flags(options, {"--from"}, "a scenario has no checkpoints");
  return scenario_side(launcher, load_scenario(path, check_names()), options.overrides());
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
    b.plan.mutable_variation()->set_pinned(false);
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
  pb::Variation variation;
  variation.set_pinned(!options.has("--unpinned"));
  if (is_trace_file(path)) variation = variation_of(*open_trace(path));
  become_like_a_child(variation, options.words());

  Hunt hunt(hunt_options(options, console));
  RunSide given = open_side(options, path, options.launcher());
  RunSide run = run_anew(given, hunt.build_name(given.launcher));
  *run.plan.mutable_variation() = variation;
  run_with_breakpoint(run, breakpoint, hunt);
  if (given.is_from_trace) return report_comparison(options, console, compare_replay(given, run, hunt));
  console.write(fmt::format("ran {} to tick {}\n", printable(path), run.plan.last_tick()));
  return 0;
}

Prepared scenario_to_shrink(const Options& options) {
  RunSide side = open_side(options, options.operands().front(), options.launcher());
  if (side.is_from_trace) side.prepared.scenario = scenario_of(side);
  return std::move(side.prepared);
}

std::string rerun_of_shrunk(const Options& options, const Shrunk& shrunk) {
  const std::string path = options.output();
  std::vector<std::string> words = {options.program(), "verify", path.starts_with('-') ? "./" + path : path};
  if (!shrunk.check.empty()) words.insert(words.end(), {"--checks", shrunk.check});
  for (const char* flag : {"--exec", "--against", "--runs", "--timeout"}) {
    for (const std::string& value : options.all(flag)) words.insert(words.end(), {flag, value});
  }
  return shell_line(words);
}

void write_size(JsonWriter& json, const char* key, const ScenarioSize& size) {
  json.key(key).begin_object().key("ticks").number(size.ticks).key("inputs").number(size.inputs);
  json.key("edits").number(size.edits).key("spawned").number(size.spawned).end_object();
}

void write_shrunk_json(const Options& options, const Shrunk& shrunk, Console& console) {
  JsonWriter json(console);
  json.begin_document().key("status").text("pass").key("path").text(options.output());
  if (!shrunk.check.empty()) json.key("check").text(shrunk.check);
  if (!shrunk.system.empty()) json.key("system").text(shrunk.system);
  json.key("tick").number(shrunk.tick).key("complete").boolean(shrunk.is_complete);
  write_size(json, "before", shrunk.before);
  write_size(json, "after", shrunk.after);
  json.key("candidates").number(shrunk.candidates);
  json.key("reproduce").text(rerun_of_shrunk(options, shrunk)).end_object();
}

std::string shrunk_text(const Options& options, const Shrunk& shrunk) {
  return fmt::format("wrote {}: {}\n  it {}, at tick {}\n  {} {}\n  rerun: {}\n", printable(options.output()),
                     shrunk.after.in_words(), printable(shrunk.failure), shrunk.tick,
                     shrunk.is_complete ? "no single step makes it smaller, after"
                                        : "it may shrink further: this is the best of",
                     counted(shrunk.candidates, "candidate"), rerun_of_shrunk(options, shrunk));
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
    std::vector<std::string> words = {options.program(), "bisect", finding.name_a};
    if (contains(options.operands(), finding.name_b)) words.push_back(finding.name_b);
    for (const char* flag : {"--exec", "--from", "--timeout"}) {
      if (options.has(flag)) words.insert(words.end(), {flag, *options.text(flag)});
    }
    if (finding.help.empty()) finding.help = "look closer with: " + shell_line(words);
  }
  return report_comparison(options, console, result);
}

int bisect_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  Hunt hunt(hunt_options(options, console));
  auto [a, b] = options.operands().size() == 1 ? sides_of_one(options, hunt) : sides_of_two(options, hunt);
  ComparisonResult result = bisect(a, b, hunt);
  result.paths = options.operands();
  if (options.has("--html")) {
    b.prepared.scenario = decode(b.plan.scenario());  // Only the plan has a trace's inputs.
    result.costs = sample_system_costs({b.launcher, b.prepared});
  }
  if (!result.finding.traces.empty()) {
    // Named after the file, since the name inside a trace comes from a stranger.
    keep_traces(options.leads().artifacts_folder, scenario_name(a.path) + ".bisect", result.finding);
  }
  return report_comparison(options, console, result);
}

int shrink_command(const Options& options, Console& console) {
  refuse_overrides_of_traces(options);
  ShrinkOptions shrinking{.verifying = options.verify_options(), .output = options.output()};
  if (const auto seconds = options.real("--budget", 0.001, kBudgetSecondsMax))
    shrinking.budget = std::chrono::duration<double>(*seconds);
  Shrunk shrunk;
  std::string progress = "looking for a check that fails";
  shrinking.on_run = [&](double share) { console.show_progress(share, progress); };
  shrinking.on_candidate = [&] {
    if (shrunk.candidates == 0) {
      console.say(printable(fmt::format("{} {}, with {}", options.operands().front(), shrunk.failure,
                                        shrunk.before.in_words())) +
                  "\n");
    }
    progress = "down to " + shrunk.after.in_words();
  };
  Workers workers(options.jobs());
  try {
    shrink(scenario_to_shrink(options), shrinking, workers, shrunk);
  } catch (const Interrupted&) {
    if (shrunk.is_written) console.say(shrunk_text(options, shrunk));
    throw;
  }
  if (console.is_json()) {
    write_shrunk_json(options, shrunk, console);
  } else {
    console.write(shrunk_text(options, shrunk));
  }
  return 0;
}

}  // namespace sametick::harness
