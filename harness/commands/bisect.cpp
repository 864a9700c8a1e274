#include "commands/bisect.hpp"

#include <fmt/format.h>

#include "commands/debugger.hpp"
#include "explain/explain.hpp"
#include "explain/kept_traces.hpp"

namespace sametick::harness {
namespace {

struct ExplainedRun {
  const ComparedRun& run;
  const Evidence& evidence;
  const char* exec_flag;
};

void advise_on_missing_detail(const ExplainedRun& each, Finding& finding) {
  if (each.evidence.came_back) return;
  const Divergence& divergence = *finding.divergence;
  if (!each.run.is_given) {
    finding.help = "`verify` disturbs a run on purpose, which can make such a fault show every time";
  } else if ((divergence.state.empty() || !divergence.has_place()) && finding.help.empty()) {
    finding.help = fmt::format("to learn more, give {} the build that recorded {}{}", each.exec_flag,
                               each.run.name, divergence.state.empty() ? ", or record with state" : "");
  }
}

// A run that cannot be made again would otherwise be lost.
void keep_fleeting_runs(const ExplainedRun& a, const ExplainedRun& b, Workspace& workspace,
                        Finding& finding) {
  const auto is_fleeting = [](const ExplainedRun& each) {
    return !each.evidence.came_back && !each.run.is_given;
  };
  if (!is_fleeting(a) && !is_fleeting(b)) return;
  for (const ExplainedRun* each : {&a, &b}) {
    if (each->run.is_given) continue;
    finding.leads.traces.push_back(copy_for_replay(each->evidence.trace_path, each->run.plan,
                                                   finding.divergence->tick, workspace.scratch));
  }
}

void add_debugger_commands(const ExplainedRun& a, const ExplainedRun& b, const Workspace& workspace,
                           Finding& finding) {
  for (const ExplainedRun* each : {&b, &a}) {
    if (!each->evidence.came_back || !reaches_guilty_code(each->evidence.trace_path, *finding.divergence))
      continue;
    const std::string command =
        debugger_command(each->run, workspace, breakpoint_before(*finding.divergence),
                         each->run.is_given ? each->evidence.checkpoint : std::nullopt);
    if (finding.leads.debug.empty()) {
      finding.leads.debug = command;
    } else if (!command.empty() && a.run.source.launcher.command != b.run.source.launcher.command) {
      finding.notes.push_back(fmt::format("to stop {} there instead: {}", each->run.name, command));
    }
  }
}

bool can_be_made_again(const ComparedRun& side, Workspace& workspace) {
  if (!side.is_given) return true;
  ComparedRun given = side;
  ComparedRun again = run_anew(side, side.name);
  const std::vector<std::string> globs = std::exchange(workspace.ignore, {});
  const Status status = scan(given, again, workspace, false).status;
  workspace.ignore = globs;
  return status == Status::kPass;
}

// Runs that are made now can keep the ignored fields out of their digests, which takes no state and still
// finds the system. Returns the notes for the report.
std::vector<std::string> run_without_ignored_fields(ComparedRun& a, ComparedRun& b, Workspace& workspace) {
  std::vector<std::string> notes;
  if (workspace.ignore.empty() || !can_be_made_again(a, workspace) || !can_be_made_again(b, workspace))
    return notes;
  for (ComparedRun* side : {&a, &b}) {
    *side = run_anew(*side, side->name);
    for (std::string& note : leave_out(workspace.ignore, side->prepared)) {
      if (!contains(notes, note)) notes.push_back(std::move(note));
    }
    side->plan.recording.restrict_to = side->prepared.scenario.digested;
  }
  return notes;
}

}  // namespace

ComparisonResult bisect(ComparedRun& a, ComparedRun& b, Workspace& workspace) {
  const std::vector<std::string> ignored = run_without_ignored_fields(a, b, workspace);
  ComparisonResult result = scan(a, b, workspace, true);
  result.finding.notes.insert(result.finding.notes.end(), ignored.begin(), ignored.end());
  result.command = "bisect";
  Finding& finding = result.finding;
  if (!finding.divergence) return result;

  if (workspace.show_progress)
    workspace.show_progress(1, fmt::format("looking into tick {}", finding.divergence->tick));
  // If `b` is this very plan on this very build, it has shown already that the trace does not come back.
  if (a.is_given && a.path == b.path && a.source.launcher.command == b.source.launcher.command)
    a.source.can_run = false;
  const std::array<Evidence, 2> evidence =
      explain(a, b, {.pictures = workspace.pictures, .in_parallel = true, .ignore = workspace.ignore},
              workspace.scratch, finding);
  const ExplainedRun first{a, evidence[0], "--exec-a"};
  const ExplainedRun second{b, evidence[1], "--exec-b"};
  for (const ExplainedRun* each : {&first, &second}) {
    if (each->evidence.was_run_again)
      result.reproduced = result.reproduced.value_or(true) && each->evidence.came_back;
    advise_on_missing_detail(*each, finding);
  }
  a.source.can_run = first.evidence.came_back;
  b.source.can_run = second.evidence.came_back;
  // Other inputs explain a divergence by themselves, and no variable is to blame for it.
  if (!result.inputs_tick) find_origins(a, b, workspace.origins, finding);
  keep_fleeting_runs(first, second, workspace, finding);
  add_debugger_commands(first, second, workspace, finding);
  return result;
}

}  // namespace sametick::harness
