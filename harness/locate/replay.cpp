#include "locate/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "locate/probe.hpp"
#include "result/diff.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

ComparisonResult replay_one(const std::string& path, const Launcher& launcher, std::optional<Tick> from,
                            Hunt& hunt) {
  RunSide recorded = trace_side(launcher, path, from);
  RunSide run = run_anew(recorded, hunt.build_name(launcher));
  return compare_replay(recorded, run, hunt);
}

// One trace that cannot be replayed must not hide what the others show.
ComparisonResult try_replay(const std::string& path, const Launcher& launcher, std::optional<Tick> from,
                            Hunt& hunt) {
  try {
    return replay_one(path, launcher, from, hunt);
  } catch (const InputError& error) {
    return {.status = Status::kBadInput, .paths = {path}, .error = error.what()};
  } catch (const RunFailure& failure) {
    return {.status = Status::kBroken, .paths = {path}, .error = fmt::format("{}: {}", path, failure.what())};
  }
}

// Other differences of set-up, such as a parameter, are a way for one match to go wrong.
std::vector<std::vector<std::string>> by_match(const std::vector<std::string>& paths) {
  std::vector<std::vector<std::string>> matches;
  std::map<std::tuple<std::string, std::string, std::uint64_t>, std::size_t> places;
  for (const std::string& path : paths) {
    const Scenario scenario = open_trace(path)->header().scenario;
    const auto [place, is_new] =
        places.try_emplace({scenario.name, scenario.simulation, scenario.seed}, matches.size());
    if (is_new) matches.emplace_back();
    matches[place->second].push_back(path);
  }
  return matches;
}

// Each replays, which does not yet make them agree.
ComparisonResult compare_with_each_other(const std::vector<std::string>& paths, const Hunt& hunt) {
  const std::vector<std::vector<std::string>> matches = by_match(paths);
  ComparisonResult result;
  std::vector<std::string> notes;
  for (const std::vector<std::string>& match : matches) {
    if (match.size() == 1) continue;
    ComparisonResult part = diff_files(match, {.pictures = hunt.pictures});
    if (part.status == Status::kBadInput) {
      notes.push_back("not all of the traces could be compared with each other: " + part.error);
    } else if (matches.size() == 1 || diverges_earlier(part, result)) {
      result = std::move(part);
    }
  }
  if (matches.size() > 1) {
    notes.emplace_back(
        "the traces are of different matches, and only those with one scenario, simulation and seed "
        "are compared with each other");
  }
  result.finding.notes.insert(result.finding.notes.end(), notes.begin(), notes.end());
  if (result.finding.divergence && result.causes.empty()) {
    result.finding.cause =
        "each replays from its own checkpoint, so they had parted before those; a larger ring would reach "
        "there";
  }
  return result;
}

}  // namespace

ComparisonResult compare_replay(RunSide& recorded, RunSide& run, Hunt& hunt) {
  ComparisonResult result = scan(recorded, run, hunt, false);
  result.command = "replay";
  result.paths = {recorded.path};
  if (result.status == Status::kPass) result.agrees_with = result.paths;
  if (result.finding.divergence) {
    add_detail(*result.finding.divergence, recorded.trace_path, run.trace_path, hunt.pictures,
               result.compared->first);
  }
  return result;
}

ComparisonResult replay(const std::vector<std::string>& paths, const Launcher& launcher,
                        std::optional<Tick> from, Hunt& hunt) {
  if (paths.size() == 1) return replay_one(paths.front(), launcher, from, hunt);
  std::vector<ComparisonResult> each;
  std::vector<std::string> agreeing;
  for (const std::string& path : paths) {
    if (each.emplace_back(try_replay(path, launcher, from, hunt)).status == Status::kPass)
      agreeing.push_back(path);
  }
  const ComparisonResult& earliest = *std::min_element(each.begin(), each.end(), diverges_earlier);
  ComparisonResult result = earliest.finding.divergence ? earliest : compare_with_each_other(agreeing, hunt);
  std::vector<std::string> errors;
  for (const ComparisonResult& one : each) {
    result.status = std::max(result.status, one.status);
    if (!one.error.empty()) errors.push_back(one.error);
    if (!one.finding.divergence || &one == &earliest) continue;
    result.finding.notes.push_back(fmt::format("{} parts from {} too, at tick {}", one.paths.front(),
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
