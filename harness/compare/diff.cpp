#include "compare/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "compare/log_diff.hpp"
#include "logs/record_source.hpp"
#include "scenario_file/scenario_file.hpp"

namespace sametick::harness {
namespace {

std::string range_text(const TickSource& source, const std::optional<std::pair<Tick, Tick>>& range) {
  if (!range) return source.name() + " has no tick";
  return fmt::format("{} has ticks {} to {}", source.name(), range->first, range->second);
}

std::string why_nothing_compares(const Comparison& comparison, const TickSource& a, const TickSource& b) {
  if (comparison.common_ticks == 0) {
    return fmt::format("there is no tick in common: {}, and {}", range_text(a, comparison.range_a),
                       range_text(b, comparison.range_b));
  }
  const std::string both = fmt::format("{} and {} have nothing to compare: ", a.name(), b.name());
  if (comparison.compared)
    return both + "on the ticks in common, they show no synced state that both declare";
  if (comparison.schema_changes.empty()) return both + "no tick has state; record them with --detail state";
  return both + "their digests cover other schemas, and no tick has state with a field in common; " +
         comparison.schema_changes.front();
}

void explain_causes(const Comparison& comparison, const TraceHeader& a, const TraceHeader& b,
                    ComparisonResult& result) {
  const Unresolved unresolved = a.is_from_recorder() == b.is_from_recorder() ? Unresolved::kNeither
                                : a.is_from_recorder()                       ? Unresolved::kBefore
                                                                             : Unresolved::kAfter;
  const ScenarioChanges changes = scenario_changes(a.scenario, b.scenario, unresolved);
  const Tick horizon = comparison.divergence ? comparison.divergence->tick : comparison.compared->second;
  std::vector<std::string> reasons;
  if (!changes.setup.empty()) {
    result.causes.emplace_back("setup");
    reasons.push_back("the runs were set up differently: " + in_words(changes.setup));
  }
  const Tick script_tick = changes.script_tick.value_or(horizon + 1);
  if (comparison.inputs_tick && *comparison.inputs_tick <= script_tick) {
    result.inputs_tick = comparison.inputs_tick;
    reasons.push_back(
        fmt::format("the inputs differ first, at tick {}: {}", *result.inputs_tick, comparison.inputs_text));
    result.finding.help =
        "the runs were not given the same inputs, so look at the network or input code first";
  } else if (script_tick <= horizon) {
    result.inputs_tick = script_tick;
    reasons.push_back(
        fmt::format("the scripts differ, from tick {}: {}", script_tick, in_words(changes.script)));
  }
  if (result.inputs_tick) result.causes.emplace_back("inputs");
  if (!comparison.divergence) {
    result.finding.help.clear();
    for (const std::string& reason : reasons)
      result.finding.notes.push_back(reason + "; the state agrees all the same");
    return;
  }
  result.finding.wording.cause = join(reasons, "; ");
  for (const std::string& doubt : changes.doubts) result.finding.notes.push_back(doubt);
  if (!result.inputs_tick && !a.schema.inputs.empty()) {
    const Tick first = comparison.compared->first;
    const bool may_have_forgotten = !comparison.has_inputs && (a.is_from_recorder() || b.is_from_recorder());
    result.finding.notes.push_back(
        may_have_forgotten ? fmt::format("no input is recorded from tick {} to the divergence; if players "
                                         "gave any, the game did not pass it to the recorder",
                                         first)
                           : fmt::format("the inputs agree from tick {} to the divergence", first));
  }
}

void add_notes(const Comparison& comparison, const TickSource& a, const TickSource& b,
               std::vector<std::string>& notes) {
  if (!comparison.schema_changes.empty()) notes.push_back(note_on_schemas(comparison.schema_changes));
  notes.insert(notes.end(), comparison.ignore_notes.begin(), comparison.ignore_notes.end());
  const std::optional<Divergence>& divergence = comparison.divergence;
  if (divergence && comparison.last_agreed && *comparison.last_agreed + 1 < divergence->tick) {
    notes.push_back(fmt::format("the last tick that agreed is {}; those between could not be compared",
                                *comparison.last_agreed));
  }
  const bool were_read_whole = !divergence || divergence->differing_ticks > 0;
  if (were_read_whole && comparison.range_a != comparison.range_b) {
    notes.push_back(range_text(a, comparison.range_a) + ", and " + range_text(b, comparison.range_b));
  }
  if (comparison.compared &&
      comparison.compared_ticks <= comparison.compared->second - comparison.compared->first) {
    notes.push_back(
        fmt::format("only {} in that range could be compared", counted(comparison.compared_ticks, "tick")));
  }
  for (const TickSource* source : {&a, &b}) {
    for (const std::string& note : source->notes()) notes.push_back(source->name() + ": " + note);
  }
}

ComparisonResult diff_pair(const std::vector<std::string>& paths, const CompareOptions& options) {
  LogFile a(paths[0]);
  LogFile b(paths[1]);
  if (options.logs.lines) return diff_lines(a, b, options.logs);
  if (!a.is_trace() || !b.is_trace()) return diff_logs(std::move(a), std::move(b), options);
  const auto trace_a = open_trace_file(std::move(a));
  const auto trace_b = open_trace_file(std::move(b));
  const Comparison comparison = compare(*trace_a, *trace_b, options);
  ComparisonResult result = judge(comparison, *trace_a, *trace_b);
  if (result.status == Status::kPass && comparison.has_each_unshared_fields) {
    result.status = Status::kBadInput;
    result.error = fmt::format(
        "{} and {} agree on the fields that both have, but each has fields that the other lacks; --ignore "
        "leaves those out",
        paths[0], paths[1]);
  }
  return result;
}

using Verdicts = std::vector<std::vector<Status>>;  // Of each pair of files.
using Group = std::vector<std::size_t>;

// Ranges differ, so agreement is not transitive, and some pairs cannot be compared at all.
bool belong_together(const Group& a, const Group& b, const Verdicts& verdicts) {
  std::vector<Status> between;
  for (const std::size_t one : a) {
    for (const std::size_t other : b) between.push_back(verdicts[one][other]);
  }
  return contains(between, Status::kPass) && !contains(between, Status::kFail);
}

// The largest first.
std::vector<std::vector<std::string>> groups_of(const std::vector<std::string>& paths,
                                                const Verdicts& verdicts) {
  std::vector<Group> groups;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    // A file may link groups that have no tick in common.
    std::size_t home = groups.size();
    groups.push_back({file});
    for (std::size_t other = 0; other < groups.size(); ++other) {
      if (other == home || !belong_together(groups[home], groups[other], verdicts)) continue;
      const Group joining = std::exchange(groups[std::max(home, other)], {});
      home = std::min(home, other);
      groups[home].insert(groups[home].end(), joining.begin(), joining.end());
    }
    std::erase(groups, Group());
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.size() > b.size(); });
  std::vector<std::vector<std::string>> named;
  for (Group& group : groups) {
    std::sort(group.begin(), group.end());
    named.emplace_back();
    for (const std::size_t file : group) named.back().push_back(paths[file]);
  }
  return named;
}

void add_agreement(const ComparisonResult& pair, ComparisonResult& all) {
  if (all.compared) {
    all.compared = {std::max(pair.compared->first, all.compared->first),
                    std::min(pair.compared->second, all.compared->second)};
    if (all.compared->first > all.compared->second) all.compared.reset();
  }
  // Lines and times are no ticks, and a small part of a log must not pass for all of it.
  if (!pair.extent.empty() && (!pair.extent.starts_with("tick") || pair.extent.ends_with(')')))
    all.extent = pair.extent;
  const std::string& a = pair.finding.name_a;
  const std::string& b = pair.finding.name_b;
  // Mostly, what sets two others apart sets one of them apart from the first too.
  bool is_news = a == all.finding.name_a;
  for (const std::string& cause : pair.causes) {
    if (contains(all.causes, cause)) continue;
    all.causes.push_back(cause);
    is_news = true;
  }
  if (pair.inputs_tick) all.inputs_tick = std::min(*pair.inputs_tick, all.inputs_tick.value_or(UINT64_MAX));
  if (!is_news) return;
  for (std::string note : pair.finding.notes) {
    const bool names_a_file =
        note.starts_with(a + " has ") || note.starts_with(a + ": ") || note.starts_with(b + ": ");
    if (!names_a_file) note = fmt::format("{} and {}: {}", a, b, note);
    if (!contains(all.finding.notes, note)) all.finding.notes.push_back(note);
  }
  for (const BuildDifference& build : pair.finding.builds) {
    const auto is_known = [&](const BuildDifference& known) {
      return known.what == build.what && known.b == build.b;
    };
    if (std::ranges::none_of(all.finding.builds, is_known)) all.finding.builds.push_back(build);
  }
}

ComparisonResult diff_many(const std::vector<std::string>& paths, const CompareOptions& options) {
  Verdicts verdicts(paths.size(), std::vector(paths.size(), Status::kPass));
  ComparisonResult earliest;
  std::optional<ComparisonResult> trouble;
  ComparisonResult agreement{.command = "diff",
                             .compared = std::pair<Tick, Tick>(0, UINT64_MAX),
                             .finding = {.name_a = paths[0], .name_b = paths[1]}};
  for (std::size_t b = 1; b < paths.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      ComparisonResult pair = diff_pair({paths[a], paths[b]}, options);
      verdicts[a][b] = verdicts[b][a] = pair.status;
      if (pair.status == Status::kPass) {
        add_agreement(pair, agreement);
      } else if (diverges_earlier(pair, earliest)) {
        earliest = std::move(pair);
      } else if (pair.status == Status::kBadInput && !trouble) {
        trouble = std::move(pair);
      }
    }
  }
  ComparisonResult result = earliest.finding.divergence ? earliest : trouble.value_or(agreement);
  if (earliest.finding.divergence && trouble) result.finding.notes.push_back(trouble->error);
  result.paths = paths;
  result.groups = groups_of(paths, verdicts);
  return result;
}

}  // namespace

std::string note_on_schemas(const std::vector<std::string>& changes) {
  return "the schemas differ, so only the fields that both have were compared: " + join(changes, "; ");
}

bool diverges_earlier(const ComparisonResult& a, const ComparisonResult& b) {
  const auto place = [](const Divergence& each) { return std::tuple(each.match, each.tick, each.line_a); };
  return a.finding.divergence &&
         (!b.finding.divergence || place(*a.finding.divergence) < place(*b.finding.divergence));
}

ComparisonResult judge(const Comparison& comparison, const TickSource& a, const TickSource& b) {
  ComparisonResult result{.command = "diff",
                          .status = comparison.divergence ? Status::kFail : Status::kPass,
                          .paths = {a.name(), b.name()},
                          .compared = comparison.compared,
                          .finding = {.divergence = comparison.divergence,
                                      .name_a = a.name(),
                                      .name_b = b.name(),
                                      .builds = build_differences(a.header().build, b.header().build)},
                          .phases = a.header().phases};
  for (const TickSource* source : {&a, &b}) {
    if (source->ending().kind == Ending::kComplete) continue;
    // All that came before the damage was checksummed, so a divergence there stands. Agreement does not.
    const std::string damage = source->name() + ": " + source->ending().message;
    if (comparison.divergence || !result.error.empty()) {
      result.finding.notes.push_back(damage);
    } else {
      result.error =
          damage +
          (comparison.compared ? "; the ticks before that agree, which proves nothing of the rest" : "");
    }
  }
  if (!comparison.divergence && comparison.undecided_tick && result.error.empty()) {
    result.error = fmt::format(
        "the digests differ at tick {}, and without its state --ignore cannot tell in which fields; record "
        "both with --detail state",
        *comparison.undecided_tick);
  }
  if (!comparison.divergence && !comparison.agreed_on_state) result.compared.reset();
  if (!result.compared && result.error.empty()) result.error = why_nothing_compares(comparison, a, b);
  if (!result.error.empty()) result.status = Status::kBadInput;
  if (!result.compared) return result;
  explain_causes(comparison, a.header(), b.header(), result);
  add_notes(comparison, a, b, result.finding.notes);
  return result;
}

ComparisonResult diff_files(const std::vector<std::string>& paths, const CompareOptions& options) {
  SAMETICK_ASSERT(paths.size() >= 2);
  if (paths.size() == 2) return diff_pair(paths, options);
  for (const std::string& path : paths) {
    if (path_exists(path) && !is_plain_file(path))
      throw InputError(path, "three or more are read many times, so each must be a file");
  }
  return diff_many(paths, options);
}

}  // namespace sametick::harness
