#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/words.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kScenariosNamed = 3;

// Texts that several scenarios share, each with those scenarios, in the order in which they came.
class SharedTexts {
 public:
  void add(const std::string& text, const std::string& scenario) {
    const auto [entry, is_new] = index_.emplace(text, items.size());
    if (is_new) items.push_back({text, {}});
    items[entry->second].second.push_back(scenario);
  }
  std::vector<std::pair<std::string, std::vector<std::string>>> items;

 private:
  std::map<std::string, std::size_t> index_;
};

std::string in_scenarios(const std::vector<std::string>& names, const Tally& tally) {
  return names.size() == tally.scenarios.size() ? ""
                                                : fmt::format(" ({})", some_in_words(names, kScenariosNamed));
}

std::string waiver_text(const ScenarioTally& scenario, const CheckTally& check) {
  return printable(fmt::format("{} in `{}`: {}", check.name, scenario.name, check.reason));
}

void add_coverage(const Tally& tally, std::vector<Remark>& remarks) {
  std::vector<std::string> ran;
  for (const CheckTally& check : tally.checks) {
    if (check.counts.total() > check.counts.skipped) ran.push_back(check.name);
  }
  if (ran.empty()) return;
  const std::string runs = tally.runs > 0 ? ", and " + counted(tally.runs, "run") + " to compare" : "";
  remarks.push_back(
      {"checked", printable(fmt::format("{} ({}{})", join(ran, ", "), counted(tally.ticks, "tick"), runs))});
}

bool is_skipped(const CheckTally& check) { return check.counts.skipped > 0 && !check.waived; }

// Of the checks that are skipped for one reason, or that one step would turn on, the largest group.
std::string largest_gap(const Tally& tally) {
  struct Gap {
    const CheckTally* example = nullptr;
    std::vector<std::string> checks;
    std::size_t skips = 0;
  };
  std::map<std::string, Gap> gaps;
  const Gap* largest = nullptr;
  // Of equal remedies the later wins, as saves matter more than the order of systems. Of equal reasons the
  // earlier does, as the last checks are those that a scenario turns off on purpose.
  const auto rank = [](const Gap& gap) {
    const bool has_remedy = !gap.example->turned_on_by.empty();
    return std::tuple(has_remedy || gap.checks.size() > 1, gap.skips, has_remedy);
  };
  for (const ScenarioTally& scenario : tally.scenarios) {
    for (const CheckTally& check : scenario.checks) {
      if (!is_skipped(check)) continue;
      Gap& gap = gaps[check.turned_on_by.empty() ? check.reason : check.turned_on_by];
      gap.example = &check;
      const std::string name = fmt::format("`{}`", check.name);
      if (!contains(gap.checks, name)) gap.checks.push_back(name);
      ++gap.skips;
      const bool wins_ties = !check.turned_on_by.empty();
      if (largest == nullptr || rank(gap) > rank(*largest) || (wins_ties && rank(gap) == rank(*largest)))
        largest = &gap;
    }
  }
  SAMETICK_ASSERT(largest != nullptr);
  const std::string checks = largest->checks.size() > 3 ? fmt::format("{} of them", largest->checks.size())
                                                        : in_words(largest->checks);
  const CheckTally& example = *largest->example;
  return example.turned_on_by.empty() ? fmt::format("For {}: {}", checks, example.reason)
                                      : fmt::format("To turn on {}, {}", checks, example.turned_on_by);
}

std::string folded_skips(const Tally& tally) {
  std::vector<std::string> everywhere;
  std::vector<std::string> somewhere;
  for (const CheckTally& check : tally.checks) {
    const auto skips_it = [&](const ScenarioTally& scenario) {
      return std::ranges::any_of(
          scenario.checks, [&](const CheckTally& own) { return own.name == check.name && is_skipped(own); });
    };
    if (std::ranges::any_of(tally.scenarios, skips_it))
      (check.counts.skipped == check.counts.total() ? everywhere : somewhere).push_back(check.name);
  }
  std::vector<std::string> parts;
  if (!everywhere.empty()) parts.push_back(join(everywhere, ", "));
  if (!somewhere.empty()) parts.push_back("in some scenarios " + join(somewhere, ", "));
  return fmt::format("{} (--verbose says why). {}", join(parts, "; "), largest_gap(tally));
}

void add_skips(const Tally& tally, Skips detail, std::vector<Remark>& remarks) {
  SharedTexts skips;
  for (const ScenarioTally& scenario : tally.scenarios) {
    SharedTexts reasons;
    for (const CheckTally& check : scenario.checks) {
      if (is_skipped(check)) reasons.add(check.reason, check.name);
    }
    for (const auto& [reason, checks] : reasons.items)
      skips.add(join(checks, ", ") + ": " + reason, scenario.name);
  }
  if (detail == Skips::kFolded && skips.items.size() > 1)
    return remarks.push_back({"skipped", printable(folded_skips(tally))});
  for (const auto& [text, names] : skips.items)
    remarks.push_back({"skipped", printable(text + in_scenarios(names, tally))});
}

void add_waivers(const ScenarioTally& scenario, std::vector<Remark>& remarks) {
  for (const CheckTally& check : scenario.checks) {
    if (check.waived) remarks.push_back({"waived", waiver_text(scenario, check)});
  }
}

std::string left_out_text(const ScenarioTally& scenario) {
  return fmt::format("{} {} not compared", in_words(scenario.left_out),
                     scenario.left_out.size() == 1 ? "is" : "are");
}

void add_left_out(const Tally& tally, std::vector<Remark>& remarks) {
  SharedTexts left_out;
  for (const ScenarioTally& scenario : tally.scenarios) {
    if (!scenario.left_out.empty()) left_out.add(left_out_text(scenario), scenario.name);
  }
  for (const auto& [text, names] : left_out.items)
    remarks.push_back({"local", printable(text + in_scenarios(names, tally))});
}

void add_verdicts(const Tally& tally, std::vector<Remark>& remarks) {
  std::map<Verdict, std::uint64_t> verdicts;
  for (const ScenarioTally& scenario : tally.scenarios) {
    if (scenario.verdict) ++verdicts[*scenario.verdict];
  }
  std::vector<std::string> parts;
  for (const auto& [verdict, count] : verdicts) {
    const bool is_change =
        verdict == Verdict::kBehaviour || verdict == Verdict::kSchema || verdict == Verdict::kScenario;
    parts.push_back(
        fmt::format("{} {}{}", count, is_change ? "with a change of " : "", verdict_word(verdict)));
  }
  if (!parts.empty()) remarks.push_back({"goldens", join(parts, ", ")});
}

void add_acceptances(const Tally& tally, std::vector<Remark>& remarks) {
  std::map<std::string, std::uint64_t> outcomes;
  for (const ScenarioTally& scenario : tally.scenarios) {
    const bool is_refused = is_failure(scenario.counts.worst());
    ++outcomes[is_refused ? "not accepted" : scenario.action.empty() ? "unchanged" : "written"];
  }
  std::vector<std::string> parts;
  parts.reserve(outcomes.size());
  for (const auto& [outcome, count] : outcomes) parts.push_back(fmt::format("{} {}", count, outcome));
  remarks.push_back({"goldens", join(parts, ", ")});
}

std::string share_text(std::uint64_t ns, std::uint64_t budget_ns) {
  if (budget_ns == 0) return {};
  const double percent = 100 * static_cast<double>(ns) / static_cast<double>(budget_ns);
  return percent < 0.1 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

class CostRows {
 public:
  explicit CostRows(const BenchResult& result) : result_(result) {
    table = {{"", "p50", "p99", "max", "at tick", "noise", "p99 of frame"}};
    if (result.against) table[0].insert(table[0].end(), {"other p50", "change"});
  }

  // `change` names its entry among the changes, if it can have one.
  void add(const std::string& name, const std::optional<Timing>& own, const std::optional<Timing>& other,
           const std::optional<std::string>& change = std::nullopt) {
    if (!own) return;
    table.push_back({name, duration_text(own->p50_ns), duration_text(own->p99_ns), duration_text(own->max_ns),
                     std::to_string(own->worst_tick), fmt::format("{:.0f}%", own->noise_percent),
                     share_text(own->p99_ns, result_.frame_budget_ns)});
    if (result_.against)
      table.back().insert(table.back().end(),
                          {other ? duration_text(other->p50_ns) : "", change_text(change)});
  }

  Table table;

 private:
  [[nodiscard]] std::string change_text(const std::optional<std::string>& name) const {
    for (const CostChange& change : result_.changes) {
      if (change.name != name) continue;
      return fmt::format("{}{:+.1f}% (noise {:.1f}%)", change.is_regression ? "REGRESSION " : "",
                         change.percent, change.noise_percent);
    }
    return {};
  }

  const BenchResult& result_;
};

}  // namespace

std::string suite_headline(const SuiteResult& suite, const Tally& tally) {
  std::string text = counted(tally.scenarios.size(), "scenario");
  if (tally.is_sweep) text = counted(tally.counts.total(), "seed") + " of " + text;
  if (suite.shard) text += fmt::format(" in shard {}/{}", suite.shard->index, suite.shard->count);
  if (tally.counts.total() > 0) text += ": " + tally.counts.text();
  return suite.errors.empty() ? text : text + ", but the result is not complete";
}

std::vector<Remark> suite_warnings(const Tally& tally) {
  // The scenarios of one simulation share the warnings of its lint.
  SharedTexts warnings;
  for (const ScenarioTally& scenario : tally.scenarios) {
    for (const std::string& warning : scenario.warnings) warnings.add(warning, "`" + scenario.name + "`");
  }
  std::vector<Remark> remarks;
  remarks.reserve(warnings.items.size());
  for (const auto& [warning, names] : warnings.items)
    remarks.push_back(
        {"warning", printable(fmt::format("{}: {}", some_in_words(names, kScenariosNamed), warning))});
  return remarks;
}

std::vector<Remark> suite_remarks(const SuiteResult& suite, const Tally& tally, Skips skips) {
  std::vector<Remark> remarks;
  add_coverage(tally, remarks);
  add_skips(tally, skips, remarks);
  for (const ScenarioTally& scenario : tally.scenarios) add_waivers(scenario, remarks);
  add_left_out(tally, remarks);
  if (suite.command == "review") add_verdicts(tally, remarks);
  if (suite.command == "accept") add_acceptances(tally, remarks);
  for (const std::string& orphan : suite.orphans)
    remarks.push_back({"orphan", printable(orphan) + " belongs to no scenario; `accept --prune` removes it"});
  if (suite.shard && tally.scenarios.empty())
    remarks.push_back({"note", "no scenario and seed falls to this shard"});
  for (const std::string& note : suite.notes) remarks.push_back({"note", printable(note)});
  for (const std::string& error : suite.errors) remarks.push_back({"error", printable(error)});
  return remarks;
}

std::vector<Remark> scenario_remarks(const ScenarioTally& scenario) {
  std::vector<Remark> remarks;
  remarks.reserve(scenario.warnings.size());
  for (const std::string& warning : scenario.warnings) remarks.push_back({"warning", printable(warning)});
  add_waivers(scenario, remarks);
  if (!scenario.left_out.empty()) remarks.push_back({"local", printable(left_out_text(scenario))});
  return remarks;
}

std::vector<Diagnostic> diagnose_group(const ScenarioResult& first, const FailureGroup& group,
                                       const Tally& tally) {
  std::vector<Diagnostic> diagnostics = diagnose(first);
  if (!tally.is_sweep) return diagnostics;
  const std::string seeds =
      group.count == 1
          ? fmt::format("only {} failed in this way", first.seed)
          : fmt::format("this is {}, the first of {} that failed in this way", first.seed, group.count);
  for (Diagnostic& diagnostic : diagnostics)
    diagnostic.remarks.insert(diagnostic.remarks.begin(), {"seed", seeds});
  return diagnostics;
}

std::string bench_method(const BenchResult& result) {
  std::string text = fmt::format("seed {}, {}, {}", result.seed, counted(result.ticks, "tick"),
                                 counted(result.repetitions, "repetition"));
  if (result.cost.peak_memory_bytes > 0) text += "; peak memory " + size_text(result.cost.peak_memory_bytes);
  if (result.against) text += "; the other build is " + printable(result.against->command);
  return text;
}

Table cost_table(const BenchResult& result) {
  const BuildCost& own = result.cost;
  const BuildCost other = result.against.value_or(BuildCost{});
  CostRows rows(result);
  rows.add("tick", own.tick, other.tick, "");
  for (const SystemCost& system : own.systems) {
    const auto twin = std::find_if(other.systems.begin(), other.systems.end(),
                                   [&](const SystemCost& each) { return each.name == system.name; });
    rows.add("  " + system.name, system.timing,
             twin == other.systems.end() ? std::nullopt : std::optional(twin->timing), system.name);
  }
  rows.add("digest", own.digest, other.digest);
  rows.add("save", own.save, other.save);
  rows.add("restore", own.restore, other.restore);
  rows.add("rollback of 8 ticks", own.rollback, other.rollback);
  return std::move(rows.table);
}

}  // namespace sametick::harness
