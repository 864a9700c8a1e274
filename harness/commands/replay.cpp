#include "commands/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "compare/diff.hpp"
#include "explain/explain.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

ComparisonResult replay_one(const std::string& path, const Launcher& launcher, std::optional<Tick> from,
                            Workspace& workspace) {
  ComparedRun recorded = run_of_trace(launcher, path, from);
  ComparedRun run = run_anew(recorded, workspace.build_name(launcher));
  return compare_replay(recorded, run, workspace);
}

// One trace that cannot be replayed must not hide what the others show.
ComparisonResult try_replay(const std::string& path, const Launcher& launcher, std::optional<Tick> from,
                            Workspace& workspace) {
  try {
    ComparisonResult result = replay_one(path, launcher, from, workspace);
    if (result.finding.crash) result.error = path + ": " + result.error;
    return result;
  } catch (const InputError& error) {
    return {.status = Status::kBadInput, .paths = {path}, .error = error.what()};
  } catch (const RunFailure& failure) {
    return {.status = Status::kBroken, .paths = {path}, .error = fmt::format("{}: {}", path, failure.what())};
  }
}

// The sets of traces that must agree. Runs of ours belong together if they are of one scenario and seed. A
// game's dump has no scenario, and a client and its server may give different names, so a dump belongs with
// every trace of its seed. Other differences of set-up, such as a parameter, are a way for a match to go
// wrong.
std::vector<std::vector<std::string>> by_match(const std::vector<std::string>& paths) {
  struct Entry {
    Scenario scenario;
    bool is_dump;
  };
  std::vector<Entry> entries;
  for (const std::string& path : paths) {
    const TraceHeader header = open_trace(path)->header();
    entries.push_back({header.scenario, header.is_from_recorder()});
  }
  std::vector<std::vector<std::string>> matches;
  for (const Entry& leader : entries) {
    const auto is_run_of_seed = [&](const Entry& other) {
      return !other.is_dump && other.scenario.seed == leader.scenario.seed;
    };
    if (leader.is_dump && std::ranges::any_of(entries, is_run_of_seed)) continue;  // It is in that run's set.
    std::vector<std::string> match;
    for (std::size_t at = 0; at < paths.size(); ++at) {
      const auto& [scenario, is_dump] = entries[at];
      const bool has_same_names =
          scenario.name == leader.scenario.name && scenario.simulation == leader.scenario.simulation;
      if (scenario.seed == leader.scenario.seed && (is_dump || has_same_names)) match.push_back(paths[at]);
    }
    if (!contains(matches, match)) matches.push_back(std::move(match));
  }
  return matches;
}

// Each replays, which does not yet make them agree.
ComparisonResult compare_with_each_other(const std::vector<std::string>& paths, const Workspace& workspace) {
  const std::vector<std::vector<std::string>> matches = by_match(paths);
  ComparisonResult result;
  std::vector<std::string> notes;
  for (const std::vector<std::string>& match : matches) {
    if (match.size() == 1) continue;
    ComparisonResult part = diff_files(match, {.pictures = workspace.pictures, .ignore = workspace.ignore});
    if (part.status == Status::kBadInput) {
      notes.push_back("not all of the traces could be compared with each other: " + part.error);
    } else if (matches.size() == 1 || diverges_earlier(part, result)) {
      result = std::move(part);
    }
  }
  if (matches.size() > 1) {
    notes.emplace_back(
        "the traces are of different matches: those with different seeds, and runs of different scenarios, "
        "are not compared with each other");
  }
  result.finding.notes.insert(result.finding.notes.end(), notes.begin(), notes.end());
  if (result.finding.divergence && result.causes.empty()) {
    result.finding.wording.cause =
        "each replays from its own checkpoint, so they had parted before those; a larger ring would reach "
        "there";
  }
  return result;
}

}  // namespace

ComparisonResult compare_replay(ComparedRun& recorded, ComparedRun& run, Workspace& workspace) {
  ComparisonResult result = scan(recorded, run, workspace, false);
  result.command = "replay";
  result.paths = {recorded.path};
  if (result.status == Status::kPass) result.agrees_with = result.paths;
  if (!result.finding.divergence) return result;
  recorded.source.can_run = false;  // This very run has shown that the trace does not come back.
  const ExplainOptions options{.pictures = workspace.pictures, .ignore = workspace.ignore};
  if (explain(recorded, run, options, workspace.scratch, result.finding)[1].came_back)
    find_origins(recorded, run, workspace.origins, result.finding);
  return result;
}

ComparisonResult replay(const std::vector<std::string>& paths, const Launcher& launcher,
                        std::optional<Tick> from, Workspace& workspace) {
  if (paths.size() == 1) return replay_one(paths.front(), launcher, from, workspace);
  std::vector<ComparisonResult> each;
  std::vector<std::string> agreeing;
  for (const std::string& path : paths) {
    if (each.emplace_back(try_replay(path, launcher, from, workspace)).status == Status::kPass)
      agreeing.push_back(path);
  }
  const ComparisonResult& earliest = *std::min_element(each.begin(), each.end(), diverges_earlier);
  ComparisonResult result =
      earliest.finding.divergence ? earliest : compare_with_each_other(agreeing, workspace);
  std::vector<std::string> errors;
  for (const ComparisonResult& one : each) {
    result.status = std::max(result.status, one.status);
    if (!one.error.empty()) errors.push_back(one.error);
    if (one.finding.crash && !result.finding.crash && !result.finding.divergence) {
      result.finding.crash = one.finding.crash;
      result.finding.leads = one.finding.leads;
    }
    if (!one.finding.divergence || &one == &earliest) continue;
    result.finding.notes.push_back(fmt::format("{} differs from {} too, at tick {}", one.paths.front(),
                                               one.finding.name_b, one.finding.divergence->tick));
  }
  if (agreeing.empty() && errors.empty())
    result.finding.notes.emplace_back("this machine agrees with none of the traces");
  result.command = "replay";
  result.paths = paths;
  result.agrees_with = std::move(agreeing);
  result.error = join(errors, "\n");
  return result;
}

}  // namespace sametick::harness
