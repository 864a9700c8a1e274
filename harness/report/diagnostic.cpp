#include "report/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "compare/blame.hpp"
#include "report/origin_remarks.hpp"
#include "report/table.hpp"
#include "report/words.hpp"
#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kValuesShown = 3;
constexpr std::size_t kValuesOfField = 10;  // With --verbose.
constexpr std::size_t kItemsNamed = 6;

void remark(Diagnostic& diagnostic, const char* label, const std::string& text) {
  if (!text.empty()) diagnostic.remarks.push_back({label, printable(text)});
}

// A message may run on with what a crashed program wrote.
void set_message(Diagnostic& diagnostic, const std::string& lead_in, std::string_view message) {
  const auto next_line = [&] {
    const std::string_view line = message.substr(0, message.find('\n'));
    message.remove_prefix(std::min(message.size(), line.size() + 1));
    return printable(line);
  };
  if (diagnostic.headline.empty()) diagnostic.headline = printable(lead_in) + next_line();
  while (!message.empty()) diagnostic.evidence.push_back("| " + next_line());
}

// "at tick 412, in system Collide"
std::string moment_of(const Divergence& divergence) {
  if (!divergence.has_tick) return fmt::format("at line {}", divergence.line_a);
  const std::string match =
      divergence.match_label.empty() ? fmt::format("match {}", divergence.match) : divergence.match_label;
  const std::string when = (divergence.match > 0 ? "in " + match + ", " : "") +
                           (!divergence.time.empty() ? "at time " + divergence.time
                            : divergence.tick == 0   ? "at tick 0, in set-up"
                            : divergence.exact       ? fmt::format("at tick {}", divergence.tick)
                                                     : fmt::format("at or before tick {}", divergence.tick));
  const std::string where =
      blame_in_words(divergence.system, divergence.tick == 0 ? Hook::kNone : divergence.hook);
  return where.empty() ? when : when + ", " + where;
}

std::string value_text(const Cell& cell) {
  const std::string text = cell.text.empty() ? "\"\"" : cell.text;
  const std::string& aside = cell.bits.empty() ? cell.name : cell.bits;
  return aside.empty() ? text : fmt::format("{} ({})", text, aside);
}

std::vector<std::string> value_row(const FieldDifference& difference) {
  std::string b = value_text(difference.b);
  if (difference.ulps && *difference.ulps > 0) b += fmt::format(", {} ULP", *difference.ulps);
  if (difference.offset) b += fmt::format(", first at offset {0} ({0:#x})", *difference.offset);
  if (difference.before) b += "; was " + difference.before->text;
  const std::string entity = difference.entity_text.empty() && difference.entity
                                 ? std::to_string(*difference.entity)
                                 : difference.entity_text;
  const std::string kind = difference.kind.empty() ? "" : " (" + difference.kind + ")";
  return {!entity.empty() ? "entity " + entity + kind : "global", difference.name(), value_text(difference.a),
          "vs", b};
}

// "14 entities differ: Velocity.y in 14 and Position.y in 3"
std::string cascade_text(const StateDiff& state, std::size_t named) {
  std::vector<std::string> fields;
  for (const FieldCount& count : state.counts) {
    const std::string name = FieldDifference{.component = count.component, .field = count.field}.name();
    fields.push_back(
        count.entities == 0 || state.entities == 0 ? name : fmt::format("{} in {}", name, count.entities));
  }
  const std::string whole = state.entities == 0
                                ? counted(fields.size(), "field differs", "fields differ")
                                : counted(state.entities, "entity differs", "entities differ");
  return fmt::format("in all, {}: {}", whole, some_in_words(fields, named));
}

// The two lines, and below them a mark under the part that differs.
void add_lines(const Finding& finding, Diagnostic& diagnostic) {
  const Divergence& divergence = *finding.divergence;
  const auto shown = [](std::string text) {
    std::ranges::replace(text, '\t', ' ');
    return text.empty() ? "(the log has ended)" : printable(text);
  };
  const auto width = [](std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
  };
  const std::string a = shown(divergence.text_a);
  const std::string b = shown(divergence.text_b);
  const std::string place_a = printable(fmt::format("{}:{}", finding.name_a, divergence.line_a));
  const std::string place_b = printable(fmt::format("{}:{}", finding.name_b, divergence.line_b));
  const std::size_t margin = std::max(width(place_a), width(place_b)) + 2;
  diagnostic.evidence = {place_a + std::string(margin - width(place_a), ' ') + a,
                         place_b + std::string(margin - width(place_b), ' ') + b};
  if (divergence.text_a.empty() || divergence.text_b.empty()) return;
  auto [from_a, from_b] = std::ranges::mismatch(a, b);
  while (from_b != b.begin() && from_b != b.end() && (*from_b & 0xC0) == 0x80) --from_b, --from_a;
  const auto to_b =
      std::mismatch(a.rbegin(), std::reverse_iterator(from_a), b.rbegin(), std::reverse_iterator(from_b))
          .second.base();
  diagnostic.evidence.push_back(std::string(margin + width({b.begin(), from_b}), ' ') +
                                std::string(std::max<std::size_t>(width({from_b, to_b}), 1), '^'));
}

// Of each field, the values of the first few entities.
std::vector<const FieldDifference*> some_of_each_field(const StateDiff& state) {
  std::vector<const FieldDifference*> chosen;
  std::map<std::string, std::size_t> counts;
  for (const FieldDifference& difference : state.first) {
    if (++counts[difference.name()] <= kValuesOfField) chosen.push_back(&difference);
  }
  return chosen;
}

void add_values(const Finding& finding, bool in_full, Diagnostic& diagnostic) {
  const std::size_t named = in_full ? SIZE_MAX - 1 : kItemsNamed;
  const Divergence& divergence = *finding.divergence;
  const StateDiff& state = divergence.state;
  const std::string when = divergence.values_tick ? fmt::format("at tick {}", *divergence.values_tick) : "";
  Table table;
  if (!finding.name_a.empty()) table.push_back({when, "", finding.name_a, "", finding.name_b});
  std::vector<const FieldDifference*> shown = some_of_each_field(state);
  if (!in_full) shown.resize(std::min(shown.size(), kValuesShown));
  for (const FieldDifference* difference : shown) table.push_back(value_row(*difference));
  if (state.first.empty()) {
    if (divergence.digest_a.empty())
      table.clear();
    else
      table.push_back({"digest", "", divergence.digest_a, "vs", divergence.digest_b});
  }
  diagnostic.evidence = align_columns(table);
  if (state.first.size() > kValuesShown) diagnostic.evidence.push_back(printable(cascade_text(state, named)));
  if ((state.first.empty() || divergence.values_tick) && !divergence.components.empty()) {
    diagnostic.evidence.push_back(printable(fmt::format("what differs at tick {}: {}", divergence.tick,
                                                        some_in_words(divergence.components, named))));
  }
  // What a load left different may be harmless, while what it lost shows only once a tick has run.
  std::vector<std::string> later = divergence.components;
  for (const FieldCount& count : state.counts) std::erase(later, count.component);
  if (divergence.hook == Hook::kLoad && !state.first.empty() && !divergence.values_tick && !later.empty())
    diagnostic.evidence.push_back(
        printable("what also differs once a tick has run: " + some_in_words(later, named)));
  for (std::size_t i = 0; i < std::min(divergence.draws.size(), kItemsNamed); ++i) {
    const DrawDifference& draw = divergence.draws[i];
    diagnostic.evidence.push_back(
        printable(fmt::format("{} drew {} from the random stream {} vs {}", draw.system,
                              counted(draw.a, "time"), draw.stream, counted(draw.b, "time"))));
  }
}

void add_divergence_notes(const Divergence& divergence, Diagnostic& diagnostic) {
  if (!divergence.exact && divergence.tick > 0) {
    remark(diagnostic, "note",
           fmt::format("tick {} could not be compared, so the runs may have parted earlier",
                       divergence.tick - 1));
  }
  if (divergence.values_tick) {
    remark(diagnostic, "note",
           fmt::format("the values are those of tick {}, the next whose state was kept",
                       *divergence.values_tick));
  }
  if (divergence.rejoined_tick) {
    std::string text = fmt::format("the runs agree again at tick {}", *divergence.rejoined_tick);
    if (divergence.differing_ticks > 0)
      text += "; in all, " + counted(divergence.differing_ticks, "tick differs", "ticks differ");
    remark(diagnostic, "note", text);
  } else if (divergence.differing_ticks > 1) {
    remark(diagnostic, "note",
           fmt::format("the runs do not agree again: {} ticks differ", divergence.differing_ticks));
  }
}

void add_stack(const Finding& finding, Diagnostic& diagnostic) {
  if (!finding.crash) return;
  for (const SourceLocation& frame : finding.crash->stack) {
    const bool has_both = !frame.function.empty() && frame.line > 0;
    remark(diagnostic, "stack", (has_both ? frame.function + " at " : "") + place_text(frame));
  }
}

void add_explanation(const Finding& finding, Diagnostic& diagnostic) {
  add_stack(finding, diagnostic);
  remark(diagnostic, "cause", finding.wording.cause);
  for (const std::string& caller : finding.wording.callers) remark(diagnostic, "call", caller);
  for (Remark& each : origin_remarks(finding)) diagnostic.remarks.push_back(std::move(each));
  for (const BuildDifference& build : finding.builds) {
    const auto side = [](const std::string& text) { return text.empty() ? "(none)" : text; };
    remark(diagnostic, "build", fmt::format("{}: {}  vs  {}", build.what, side(build.a), side(build.b)));
  }
  remark(diagnostic, "why", finding.wording.why);
  if (finding.divergence) add_divergence_notes(*finding.divergence, diagnostic);
  for (const std::string& note : finding.notes) remark(diagnostic, "note", note);
}

void add_next_steps(const Finding& finding, Diagnostic& diagnostic) {
  remark(diagnostic, "help", finding.help);
  remark(diagnostic, "rerun", finding.leads.reproduce);
  remark(diagnostic, "debug", finding.leads.debug);
  remark(diagnostic, "kept", shell_line(finding.leads.traces));
}

// `subject` is what diverged: "`shooter`", "a.trace and b.trace".
Diagnostic begin_diagnostic(Status status, const std::string& subject, const Finding& finding) {
  Diagnostic diagnostic{.status = status, .finding = &finding};
  // Such digests differ for the reason that the message gives, so their tick would only mislead.
  const bool has_only_digests = finding.divergence && finding.divergence->state.empty();
  if (finding.divergence && !(has_only_digests && !finding.message.empty())) {
    diagnostic.headline = printable(fmt::format("{} diverged {}", subject, moment_of(*finding.divergence)));
    if (finding.divergence->line_a > 0) {
      add_lines(finding, diagnostic);
    } else {
      add_values(finding, true, diagnostic);
      if (finding.message.empty()) diagnostic.full_evidence = diagnostic.evidence;
      add_values(finding, false, diagnostic);
    }
  }
  if (!finding.message.empty()) set_message(diagnostic, subject + ": ", finding.message);
  return diagnostic;
}

// What sets a failure apart from the one that explains it.
std::string how_it_failed(const CheckResult& check, const CheckResult& cause) {
  if (check.failed_runs > 0 && check.failed_runs < check.runs)
    return fmt::format(" (in {} of {} runs)", check.failed_runs, check.runs);
  const auto& own = check.finding.divergence;
  const auto& first = cause.finding.divergence;
  return own && first && own->tick != first->tick ? fmt::format(" (at tick {})", own->tick) : "";
}

// A check that another explains may still hold the better clue: a calling line, or an earlier tick.
void add_clues_of_explained(const ScenarioResult& result, const CheckResult& cause, Diagnostic& diagnostic) {
  std::vector<std::string> callers = cause.finding.wording.callers;
  const CheckResult* earliest = &cause;
  Tick earliest_tick = cause.finding.crash.value_or(Crash()).tick.value_or(UINT64_MAX);
  if (cause.finding.divergence) earliest_tick = cause.finding.divergence->tick;
  for (const CheckResult& other : result.checks) {
    if (other.explained_by != cause.id) continue;
    for (const std::string& caller : other.finding.wording.callers) {
      if (contains(callers, caller)) continue;
      callers.push_back(caller);
      remark(diagnostic, "call", fmt::format("{}, found by {}", caller, other.name()));
    }
    if (!other.finding.divergence || other.finding.divergence->tick >= earliest_tick) continue;
    earliest = &other;
    earliest_tick = other.finding.divergence->tick;
  }
  if (earliest == &cause) return;
  const Divergence& sooner = *earliest->finding.divergence;
  std::string text = fmt::format("{} shows it sooner, {}", earliest->name(), moment_of(sooner));
  if (!sooner.state.first.empty()) text += ": " + join(value_row(sooner.state.first.front()), " ");
  remark(diagnostic, "note", text);
  if (!earliest->finding.leads.debug.empty())
    remark(diagnostic, "note", "to stop there: " + earliest->finding.leads.debug);
}

Diagnostic diagnose_check(const ScenarioResult& result, const CheckResult& check) {
  const std::string subject = fmt::format("`{}`", result.name);
  Diagnostic diagnostic = begin_diagnostic(check.status, subject, check.finding);
  if (diagnostic.headline.empty()) diagnostic.headline = printable(subject + " failed this check");
  diagnostic.code =
      contains(result.causes, kUnexplained) && check.id == CheckId::kRepeat ? kUnexplained : check.name();
  std::string varied = check.finding.wording.varied;
  if (check.runs > 1 && check.failed_runs > 0) {
    varied +=
        fmt::format("{}{} of {} runs failed", varied.empty() ? "" : "; ", check.failed_runs, check.runs);
  }
  remark(diagnostic, "varied", varied);
  add_explanation(check.finding, diagnostic);
  std::vector<std::string> explained;
  for (const CheckResult& other : result.checks) {
    if (other.explained_by == check.id) explained.push_back(other.name() + how_it_failed(other, check));
  }
  if (!explained.empty())
    remark(diagnostic, "note", in_words(explained) + " failed too, for the same reason");
  add_clues_of_explained(result, check, diagnostic);
  add_next_steps(check.finding, diagnostic);
  return diagnostic;
}

std::string extent_text(const ComparisonResult& result) {
  if (!result.extent.empty()) return result.extent;
  const std::pair<Tick, Tick> range = *result.compared;
  return range.first == range.second ? fmt::format("tick {}", range.first)
                                     : fmt::format("ticks {} to {}", range.first, range.second);
}

std::string comparison_subject(const ComparisonResult& result) {
  const Finding& finding = result.finding;
  const bool is_pair = !finding.name_a.empty() && (finding.divergence || result.paths.size() <= 2);
  if (is_pair) return finding.name_a + " and " + finding.name_b;
  return result.paths.size() > 1 ? some_in_words(result.paths, kItemsNamed) : "the runs";
}

std::string regression_text(const BenchResult& result) {
  std::vector<std::string> slower;
  for (const CostChange& change : result.changes) {
    if (!change.is_regression) continue;
    slower.push_back(
        fmt::format("{} by {:.1f}%", change.name.empty() ? "the tick" : change.name, change.percent));
  }
  if (slower.empty()) return {};
  const std::string limit =
      result.max_regression_percent ? fmt::format("; the limit is {}%", *result.max_regression_percent) : "";
  return fmt::format("`{}` is slower than in the other build: {}{}", result.name,
                     some_in_words(slower, kItemsNamed), limit);
}

}  // namespace

std::vector<Diagnostic> diagnose(const ScenarioResult& result) {
  std::vector<Diagnostic> diagnostics;
  if (!is_failure(result.status)) return diagnostics;
  for (const CheckResult& check : result.checks) {
    if (is_failure(check.status) && !check.explained_by) diagnostics.push_back(diagnose_check(result, check));
  }
  if (!result.error.empty() || diagnostics.empty()) {
    Diagnostic& diagnostic = diagnostics.emplace_back(Diagnostic{.status = result.status});
    const bool names_its_file = !result.path.empty() && result.error.starts_with(result.path + ":");
    set_message(diagnostic, names_its_file ? "" : fmt::format("`{}`: ", result.name),
                result.error.empty() ? "failed" : result.error);
    add_explanation(result.baseline_failure, diagnostic);
    add_next_steps(result.baseline_failure, diagnostic);
  }
  return diagnostics;
}

Diagnostic diagnose(const ComparisonResult& result) {
  const std::string subject = comparison_subject(result);
  Diagnostic diagnostic = begin_diagnostic(result.status, subject, result.finding);
  diagnostic.code = is_failure(result.status) ? printable(join(result.causes, ", ")) : "";
  if (!result.error.empty()) set_message(diagnostic, "", result.error);
  if (result.status == Status::kPass && !result.compared && !result.agrees_with.empty())
    diagnostic.headline = "each trace replays";
  if (diagnostic.headline.empty()) {
    const std::string range = result.compared ? " on " + extent_text(result) : "";
    diagnostic.headline = printable(subject + (is_failure(result.status) ? " differ" : " agree" + range));
  }
  if (is_failure(result.status) && result.compared)
    remark(diagnostic, "range", extent_text(result) + " compared");
  if (result.groups.size() > 1) {
    for (const auto& group : result.groups)
      remark(diagnostic, "group", in_words(group) + (group.size() > 1 ? " agree" : " stands alone"));
  }
  if (!result.agrees_with.empty() && result.paths.size() > 1) {
    remark(diagnostic, "note", "this machine agrees with " + in_words(result.agrees_with));
  }
  if (result.reproduced == false)
    remark(diagnostic, "note", "running them again did not give the same divergence");
  add_explanation(result.finding, diagnostic);
  add_next_steps(result.finding, diagnostic);
  return diagnostic;
}

Diagnostic diagnose(const BenchResult& result) {
  Diagnostic diagnostic = begin_diagnostic(result.status, fmt::format("`{}`", result.name), result.finding);
  if (diagnostic.headline.empty()) diagnostic.headline = printable(regression_text(result));
  if (diagnostic.headline.empty()) {
    const Timing& tick = result.cost.tick;
    diagnostic.headline = printable(fmt::format(
        "a tick of `{}` takes {}, and {} at worst, of a frame of {}", result.name, duration_text(tick.p50_ns),
        duration_text(tick.max_ns), duration_text(result.frame_budget_ns)));
    if (!result.changes.empty())
      diagnostic.headline +=
          fmt::format("; {:+.1f}% against the other build", result.changes.front().percent);
  }
  add_explanation(result.finding, diagnostic);
  add_next_steps(result.finding, diagnostic);
  return diagnostic;
}

}  // namespace sametick::harness
