#include "compare/log_diff.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "compare/log_walk.hpp"

namespace sametick::harness {
namespace {

std::string span_text(const LogWalk::Range& range, bool has_times) {
  if (!range) return "no tick";
  const std::string unit = has_times ? "time" : "tick";
  if (range->first == range->second) return unit + ' ' + range->first.text();
  return fmt::format("{}s {} to {}", unit, range->first.text(), range->second.text());
}

std::string ignore_flags(std::vector<std::string> names) {
  constexpr std::size_t kListed = 8;
  const bool has_more = names.size() > kListed;
  if (has_more) names.resize(kListed);
  for (std::string& name : names) name = "--ignore " + shell_word(name);
  return join(names, " ") + (has_more ? " ..." : "");
}

class LogComparison {
 public:
  LogComparison(LogFile a, LogFile b, const CompareOptions& options)
      : options_(options), columns_(options.logs, IgnoreFilter(options.ignore)), names_{a.name(), b.name()} {
    std::vector<const TextLog*> logs;
    for (LogFile* file : {&a, &b}) {
      const std::size_t side = file == &a ? 0 : 1;
      if (file->is_trace()) {
        trace_file_.emplace(std::move(*file));
      } else {
        TextLog& log = logs_.at(side).emplace(std::move(*file), columns_);
        sides_.at(side) = {&log, &log};
        logs.push_back(&log);
      }
    }
    if (trace_file_) open_trace_side(*logs[0]);
    settle_columns(logs, columns_);
  }

  // Where the logs leave in doubt what a restart means, both meanings must give the same verdict.
  ComparisonResult run() {
    if (!trace_ && logs_[0]->survey().is_hash_log != logs_[1]->survey().is_hash_log)
      return refusal(nothing_to_compare() + "one has only hashes, and the other only state");
    const auto [doubtful, doubt] = first_doubt();
    ComparisonResult as_rollback = judge(walk(false));
    if (doubt == nullptr || as_rollback.status == Status::kBadInput) return as_rollback;
    if (trace_file_) open_trace_side(*doubtful);
    const LogWalk match_walk = walk(true);
    ComparisonResult as_match = judge(match_walk);
    const std::size_t most = std::max(match_walk.matches[0].size(), match_walk.matches[1].size());
    const bool are_paired = most == match_walk.compared_matches;
    const std::string place = fmt::format("{}:{}", doubtful->name(), doubt->begin.line);
    // Read as a rollback, only the last match is compared. So one may go unpaired here, and no more.
    if (as_match.status == as_rollback.status &&
        (as_match.status == Status::kFail || most <= match_walk.compared_matches + 1)) {
      const bool shows_matches = are_paired && doubt->start == Stretch::kDoubt;
      ComparisonResult& result = shows_matches ? as_match : as_rollback;
      if (result.status == Status::kFail) {
        result.finding.notes.push_back(fmt::format(
            "{}: the ticks go back, which was read as {}; with --restart {} they diverge too", place,
            shows_matches ? "a new match" : "a rollback", shows_matches ? "rollback" : "match"));
      }
      return std::move(result);
    }
    return refusal(
        place +
        fmt::format(": the log goes back to tick {}, which may be a new match or a rollback, and the verdict "
                    "depends on it; say which with --restart match or --restart rollback, or if the rows "
                    "are only out of order, sort them by tick",
                    doubt->first.text()));
  }

 private:
  [[nodiscard]] ComparisonResult refusal(std::string error) const {
    return {.command = "diff",
            .status = Status::kBadInput,
            .paths = {names_[0], names_[1]},
            .error = std::move(error)};
  }

  [[nodiscard]] std::string nothing_to_compare() const {
    return fmt::format("{} and {} have nothing to compare: ", names_[0], names_[1]);
  }

  void open_trace_side(const TextLog& log) {
    std::optional<std::uint32_t> digest;
    for (const std::uint32_t column : log.own_columns()) {
      const bool is_better = columns_[column].meaning.hash > (digest ? columns_[*digest].meaning.hash : 0);
      if (log.survey().is_hash_log && is_better && !columns_[column].is_ignored) digest = column;
    }
    trace_ = open_trace_file(*trace_file_);
    trace_records_ = trace_records(*trace_, columns_, digest);
    sides_.at(logs_[0] ? 1 : 0).source = trace_records_.get();
  }

  // One tick twice in a row is a rollback, unless the rows may well be events, or one for each system or
  // player.
  [[nodiscard]] bool doubts_repeats(const TextLog& log) const {
    const auto mostly_repeats = [](const auto& each) {
      return each && each->survey().timeline.most_ticks_repeat();
    };
    const LogTimeline& timeline = log.survey().timeline;
    const bool has_events = !log.survey().is_hash_log && !timeline.interval() &&
                            timeline.highest().since(timeline.stretches[0].first) > 1;
    return options_.logs.restart != Restart::kRollback &&
           (has_events || std::ranges::all_of(logs_, mostly_repeats));
  }

  [[nodiscard]] std::pair<const TextLog*, const Stretch*> first_doubt() const {
    for (const Stretch::Start start : {Stretch::kDoubt, Stretch::kRepeat}) {
      for (const std::optional<TextLog>& log : logs_) {
        if (!log || options_.logs.restart != Restart::kUnknown ||
            (start == Stretch::kRepeat && !doubts_repeats(*log)))
          continue;
        if (const Stretch* stretch = log->survey().timeline.first_with(start)) return {&*log, stretch};
      }
    }
    return {};
  }

  LogWalk walk(bool doubts_are_matches) {
    std::array<std::vector<LogMatch>, 2> matches;
    for (const std::size_t side : {0U, 1U}) {
      if (const auto& log = logs_.at(side))
        matches.at(side) = log->survey().timeline.arrange(
            doubts_are_matches || options_.logs.restart == Restart::kMatch, doubts_repeats(*log));
    }
    return {sides_, std::move(matches), columns_, options_.pictures};
  }

  [[nodiscard]] std::string ranges_text(const LogWalk& walk) const {
    return fmt::format("{} has {}, and {} has {}", names_[0], span_text(walk.ranges[0], walk.has_times),
                       names_[1], span_text(walk.ranges[1], walk.has_times));
  }

  // Why the logs are not known to agree, though no difference was found; or nothing.
  [[nodiscard]] std::string obstacle(const LogWalk& walk, const std::string& unshared) const {
    for (const LogSide& side : sides_) {
      if (side.source->ending().kind == Ending::kComplete) continue;
      return side.source->name() + ": " + side.source->ending().message +
             (walk.compared ? "; the ticks before that agree, which proves nothing of the rest" : "");
    }
    if (trace_ && walk.common_ticks == 0 && !walk.diff.compares_hashes())
      return nothing_to_compare() +
             "the trace has no state for the log's ticks; record it with --detail state";
    if (walk.common_ticks == 0) return "there is no tick in common: " + ranges_text(walk);
    if (!walk.compared)
      return nothing_to_compare() + "they have no field in common" +
             (unshared.empty() ? "" : "; " + unshared);
    if (!unshared.empty()) return unshared + ", so they are not known to agree";
    // Events that come at two steady rates look like samples, and may well meet once or twice.
    if (!trace_ && !walk.diff.compares_hashes() && walk.compared_ticks < 2 && walk.lone_ticks > 1)
      return "the logs have only one tick in common: " + ranges_text(walk);
    return {};
  }

  [[nodiscard]] std::string extent(const LogWalk& walk) const {
    std::string text =
        walk.compared_matches > 1
            ? fmt::format("{} of {} matches", counted(walk.compared_ticks, "tick"), walk.compared_matches)
            : span_text(walk.compared, walk.has_times);
    const std::size_t longer = walk.ticks[0] >= walk.ticks[1] ? 0 : 1;
    if (2 * walk.compared_ticks <= walk.ticks.at(longer))
      return text + fmt::format(" (only {} of the {} ticks in {})", walk.compared_ticks,
                                walk.ticks.at(longer), names_.at(longer));
    for (const std::optional<TextLog>& log : logs_) {
      if (!log || log->survey().other_lines <= 4 * log->survey().rows) continue;
      return text + fmt::format(" (only {} of {} lines in {} are rows)", log->survey().rows,
                                log->survey().rows + log->survey().other_lines, log->name());
    }
    return text;
  }

  void add_notes(const LogWalk& walk, std::vector<std::string>& notes) const {
    const std::optional<Divergence>& divergence = walk.divergence;
    if (walk.lacking_side)
      notes.push_back(fmt::format("{} has no row at {}", names_.at(*walk.lacking_side),
                                  span_text({{walk.divergent_tick, walk.divergent_tick}}, walk.has_times)));
    if (divergence && walk.lone_ticks > 0 && divergence->last_agreed_tick &&
        *divergence->last_agreed_tick + 1 < divergence->tick)
      notes.push_back(fmt::format("the last tick that agreed is {}; those between could not be compared",
                                  *divergence->last_agreed_tick));
    if (walk.matches[0].size() != walk.matches[1].size() &&
        std::max(walk.matches[0].size(), walk.matches[1].size()) > 1) {
      notes.push_back(
          fmt::format("{} has {}, and {} has {}", names_[0],
                      counted(std::max<std::size_t>(walk.matches[0].size(), 1), "match", "matches"),
                      names_[1], std::max<std::size_t>(walk.matches[1].size(), 1)));
    } else if (walk.ranges[0] != walk.ranges[1]) {
      notes.push_back(ranges_text(walk));
    }
    if (walk.lone_ticks > 0)
      notes.push_back(counted(walk.lone_ticks, "tick in that range is", "ticks in that range are") +
                      " in only one of them");
    for (const std::size_t side : {0U, 1U}) {
      const std::optional<TextLog>& log = logs_.at(side);
      std::vector<std::string> own = log ? log->notes(walk.matches.at(side)) : trace_->notes();
      if (divergence && sides_.at(side).source->ending().kind != Ending::kComplete)
        own.push_back(sides_.at(side).source->ending().message);
      if (log && divergence && log->survey().possible_cut &&
          log->survey().possible_cut->first == walk.divergent_tick)
        own.push_back(fmt::format("tick {} may be cut off: {}", walk.divergent_tick.text(),
                                  log->survey().possible_cut->second));
      for (const std::string& note : own) notes.push_back(names_.at(side) + ": " + note);
    }
    std::vector<std::string> remarks;
    for (std::uint32_t number = 0; number < columns_.size() && walk.diff.compares_hashes(); ++number) {
      const LogColumn& column = columns_[number];
      if (!column.rules.is_hash && !column.is_ignored && !column.field.empty())
        remarks.push_back(column.name());
    }
    if (!remarks.empty()) notes.push_back("only the hashes are compared, and not " + listed_names(remarks));
    for (const std::string& note : columns_.ignore.notes()) notes.push_back(note);
  }

  [[nodiscard]] ComparisonResult judge(const LogWalk& walk) const {
    ComparisonResult result{
        .command = "diff",
        .status = walk.divergence ? Status::kFail : Status::kPass,
        .paths = {names_[0], names_[1]},
        .finding = {.divergence = walk.divergence, .name_a = names_[0], .name_b = names_[1]}};
    std::vector<std::string> unshared;
    std::vector<std::string> owners;
    for (const std::size_t side : {0U, 1U}) {
      const std::vector<std::string> names = walk.diff.unshared(side);
      unshared.insert(unshared.end(), names.begin(), names.end());
      if (!names.empty())
        owners.push_back(fmt::format("only {} has {}", names_.at(side), listed_names(names)));
    }
    if (!walk.divergence) {
      result.error = obstacle(walk, join(owners, ", and "));
      if (!result.error.empty()) result.status = Status::kBadInput;
      const std::string all = join(unshared, "");
      if (!unshared.empty())
        result.finding.help = valid_utf8_bytes(all) < all.size()
                                  ? "a name is not UTF-8; save both logs as UTF-8"
                                  : "to compare the rest, add " + ignore_flags(unshared);
    } else if (!owners.empty()) {
      result.finding.notes.push_back(join(owners, ", and "));
    }
    if (walk.only_times_differ) {
      std::vector<std::string> names;
      for (const FieldCount& count : walk.divergence->state.counts)
        names.push_back(FieldDifference{.component = count.component, .field = count.field}.name());
      result.finding.help =
          "if that is a time on the machine, and no state of the game, add " + ignore_flags(names);
    }
    if (!walk.compared) return result;
    result.compared = walk.has_times ? std::pair<Tick, Tick>(0, walk.compared_ticks - 1)
                                     : std::pair(walk.compared->first.whole, walk.compared->second.whole);
    result.extent = extent(walk);
    add_notes(walk, result.finding.notes);
    return result;
  }

  const CompareOptions& options_;
  LogColumns columns_;
  std::array<std::string, 2> names_;
  std::array<std::optional<TextLog>, 2> logs_;
  std::optional<LogFile> trace_file_;
  std::unique_ptr<TickSource> trace_;
  std::unique_ptr<RecordSource> trace_records_;
  std::array<LogSide, 2> sides_;
};

}  // namespace

ComparisonResult diff_logs(LogFile a, LogFile b, const CompareOptions& options) {
  return LogComparison(std::move(a), std::move(b), options).run();
}

}  // namespace sametick::harness
