#include "report/tally.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kSeedsNamed = 8;
constexpr std::size_t kWarningsKept = 100;

// "Path.x" for "Path[3].x": seeds that differ only in the index fail in the same way.
std::string first_field(const ScenarioResult& result) {
  for (const CheckResult& check : result.checks) {
    if (!is_failure(check.status) || check.explained_by || !check.finding.divergence) continue;
    const Divergence& divergence = *check.finding.divergence;
    if (!divergence.state.counts.empty()) {
      const FieldCount& first = divergence.state.counts.front();
      return FieldDifference{.component = first.component, .field = first.field}.name();
    }
    if (!divergence.components.empty()) return divergence.components.front();
  }
  return {};
}

std::string what_failed(const ScenarioResult& result) {
  if (result.causes.empty())
    return result.status == Status::kBroken ? "did not finish" : "could not be checked";
  const std::string field = first_field(result);
  return in_words(result.causes) + (field.empty() ? "" : ", first in " + field);
}

void add_check(const CheckResult& check, std::vector<CheckTally>& checks) {
  auto tally = std::find_if(checks.begin(), checks.end(),
                            [&](const CheckTally& each) { return each.name == check.name(); });
  if (tally == checks.end()) tally = checks.insert(tally, {.name = check.name()});
  tally->counts.add(check.status);
  tally->waived = tally->waived || check.waived;
  if (tally->reason.empty()) tally->reason = check.reason;
  if (tally->turned_on_by.empty() && check.status == Status::kSkipped)
    tally->turned_on_by = check.finding.help;
  if (tally->covered.empty()) tally->covered = check.covered;
  if (tally->explained_by.empty() && check.explained_by)
    tally->explained_by = check_name(*check.explained_by);
}

void add_failure(const ScenarioResult& result, std::vector<FailureGroup>& groups) {
  const std::string kind = kind_of(result);
  auto group =
      std::find_if(groups.begin(), groups.end(), [&](const FailureGroup& each) { return each.kind == kind; });
  if (group == groups.end()) group = groups.insert(group, {.kind = kind, .what = what_failed(result)});
  ++group->count;
  if (group->seeds.size() < kSeedsNamed) group->seeds.push_back(std::to_string(result.seed));
}

void add_seed(const ScenarioResult& result, ScenarioTally& tally) {
  tally.counts.add(result.status);
  for (const CheckResult& check : result.checks) add_check(check, tally.checks);
  if (is_failure(result.status)) add_failure(result, tally.failures);
  for (const std::string& warning : result.warnings) {
    const bool has_room = tally.counts.total() == 1 || tally.warnings.size() < kWarningsKept;
    if (has_room && !contains(tally.warnings, warning)) tally.warnings.push_back(warning);
  }
  if (tally.left_out.empty()) tally.left_out = result.left_out;
  if (!tally.verdict) {
    tally.verdict = result.verdict;
    tally.change = result.change;
  }
  if (tally.action.empty()) tally.action = result.action;
}

}  // namespace

void for_each_scenario(const SuiteResult& suite, const std::function<void(const ScenarioResult&)>& visit) {
  if (suite.scenarios != nullptr) suite.scenarios->for_each(visit);
}

std::string kind_of(const ScenarioResult& result) {
  const std::string what = is_failure(result.status) ? what_failed(result) : "";
  return fmt::format("{}\n{}\n{}\n{}", printable(result.name), printable(result.path),
                     exit_code(result.status), printable(what));
}

void Counts::add(Status status) {
  ++(status == Status::kPass      ? passed
     : status == Status::kSkipped ? skipped
     : status == Status::kFail    ? failed
                                  : errors);
}

Status Counts::worst() const {
  return errors > 0   ? Status::kBadInput
         : failed > 0 ? Status::kFail
         : passed > 0 ? Status::kPass
                      : Status::kSkipped;
}

std::string Counts::text() const {
  std::vector<std::string> parts;
  if (passed > 0) parts.push_back(fmt::format("{} passed", passed));
  if (failed > 0) parts.push_back(fmt::format("{} failed", failed));
  if (errors > 0) parts.push_back(counted(errors, "error"));
  if (skipped > 0) parts.push_back(fmt::format("{} skipped", skipped));
  return join(parts, ", ");
}

std::string FailureGroup::text() const {
  return fmt::format("{}: {} {}", what, count == 1 ? "seed" : "seeds",
                     some_in_words(seeds, kSeedsNamed, count));
}

Tally::Tally(const SuiteResult& suite) {
  std::map<std::string, std::size_t> by_name;
  for_each_scenario(suite, [&](const ScenarioResult& result) {
    const auto [entry, is_new] = by_name.emplace(result.name, scenarios.size());
    if (is_new) scenarios.push_back({.name = result.name, .first_seed = result.seed});
    is_sweep = is_sweep || !is_new;
    add_seed(result, scenarios[entry->second]);
    counts.add(result.status);
    if (result.digest) ticks += result.ticks;
    for (const CheckResult& check : result.checks) {
      add_check(check, checks);
      runs += check.runs;
    }
  });
}

void Tally::for_each_failure(
    const SuiteResult& suite,
    const std::function<void(const ScenarioResult&, const FailureGroup&)>& visit) const {
  std::map<std::string, const FailureGroup*> unseen;
  for (const ScenarioTally& scenario : scenarios) {
    for (const FailureGroup& group : scenario.failures) unseen[group.kind] = &group;
  }
  if (unseen.empty()) return;
  for_each_scenario(suite, [&](const ScenarioResult& result) {
    if (const auto group = unseen.extract(kind_of(result))) visit(result, *group.mapped());
  });
}

}  // namespace sametick::harness
