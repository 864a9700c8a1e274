#include "locate/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "locate/probe.hpp"
#include "result/diff.hpp"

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

// Each replays, which does not yet make them the same match.
ComparisonResult compare_with_each_other(const std::vector<std::string>& paths, const Hunt& hunt) {
  ComparisonResult result = diff_files(paths, {.pictures = hunt.pictures});
  if (result.status == Status::kBadInput)
    return {.finding = {.notes = {"the traces could not be compared with each other: " + result.error}}};
  if (contains(result.causes, "setup"))
    return {.finding = {.notes = {"the traces are of different matches"}}};
  if (result.finding.divergence && result.causes.empty()) {
    result.finding.cause =
        "each replays from its own checkpoint, so they had parted before those; a larger ring would reach "
        "there";
  }
  return result;
}

bool diverges_earlier(const ComparisonResult& a, const ComparisonResult& b) {
  return a.finding.divergence &&
         (!b.finding.divergence || a.finding.divergence->tick < b.finding.divergence->tick);
}

}  // namespace

ComparisonResult compare_replay(RunSide& recorded, RunSide& run, Hunt& hunt) {
  ComparisonResult result = scan(recorded, run, hunt, false);
  result.command = "replay";
  result.paths = {recorded.path};
  if (result.status == Status::kPass) result.agrees_with = result.paths;
  if (result.finding.divergence)
    add_detail(*result.finding.divergence, recorded.trace_path, run.trace_path, hunt.pictures);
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
  ComparisonResult result = agreeing == paths             ? compare_with_each_other(paths, hunt)
                            : earliest.finding.divergence ? earliest
                                                          : ComparisonResult();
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
