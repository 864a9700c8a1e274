#include "logs/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "logs/limits.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kUsualRollback = 10;  // In records. Few games predict further.
constexpr std::size_t kDeepestRollback = 256;

}  // namespace

void LogTimeline::add(const TickEntry& entry, std::uint64_t end_offset) {
  const bool ascends = records_++ > 0 && entry.tick > stretches.back().last && !entry.back_to;
  descends_ = descends_ && (records_ == 1 || entry.tick < stretches.back().last) && !entry.follows_header;
  if (!ascends) {
    if (stretches.size() > kLogRestartsMax)
      throw BadRow(fmt::format("the ticks go back more than {} times", kLogRestartsMax));
    Stretch stretch{.begin = entry.begin,
                    .context = entry.context,
                    .first = entry.tick,
                    .back_to = entry.back_to.value_or(entry.tick)};
    stretch.start = stretches.empty() ? Stretch::kMatch : classify(entry, stretch);
    replaying_to_ = highest_;
    if (stretch.start == Stretch::kMatch ||
        (stretch.start == Stretch::kDoubt && entry.tick <= first_.first)) {
      recent_.clear();
      first_ = {entry.tick, entry.entities};
      highest_ = entry.tick;
      match_records_ = match_intervals_ = 0;
    }
    if (stretch.start == Stretch::kMatch && !entry.label.empty())
      labels_.emplace_back(stretches.size(), entry.label);
    stretches.push_back(stretch);
  }
  if (entry.tick > highest_) add_interval(entry.tick.since(std::exchange(highest_, entry.tick)));
  stretches.back().logged_again += entry.tick <= replaying_to_ ? 1 : 0;
  stretches.back().last = entry.tick;
  stretches.back().end_offset = end_offset;
  if (label_ != entry.label) label_ = entry.label;
  ++match_records_;
  recent_.emplace_back(entry.tick, entry.entities);
  if (recent_.size() > kDeepestRollback + 1) recent_.pop_front();
}

Stretch::Start LogTimeline::classify(const TickEntry& entry, Stretch& stretch) {
  if (entry.follows_header || (entry.label != label_ && !entry.label.empty() && !label_.empty()))
    return Stretch::kMatch;
  const Stretch& before = stretches.back();
  const std::uint64_t records = match_records_;
  bool was_logged = stretch.back_to == first_.first;
  std::uint64_t entities = was_logged ? first_.second : 0;
  for (; !recent_.empty() && recent_.back().first >= stretch.back_to; recent_.pop_back(), --match_records_) {
    ++stretch.depth;
    if (recent_.back().first != stretch.back_to) continue;
    was_logged = true;
    entities = recent_.back().second;
  }
  if (stretch.back_to == before.last) {
    ++repeats_;
    repeated_ticks_ += before.start == Stretch::kRepeat && before.first == before.last ? 0 : 1;
    return Stretch::kRepeat;
  }
  if (restart_ == Restart::kUnknown && entities != 0 && entry.entities != 0 &&
      (entities & entry.entities) == 0) {
    throw BadRow(fmt::format(
        "tick {} was logged before, with none of these entities, so this is no rollback; sort the "
        "rows by tick, or say what begins here with --restart match or --restart rollback",
        entry.tick.text()));
  }
  const bool is_shallow =
      stretch.depth <= std::clamp<std::uint64_t>(records / 2, kUsualRollback, kDeepestRollback);
  return was_logged && stretch.back_to > first_.first && is_shallow ? Stretch::kRollback : Stretch::kDoubt;
}

void LogTimeline::add_interval(double interval) {
  if (match_intervals_++ > 1) {
    shortest_inner_ = std::min(shortest_inner_, latest_interval_);
    ++inner_intervals_;
  }
  ++intervals_;
  latest_interval_ = interval;
  longest_ = std::max(longest_, interval);
  shortest_ = std::min(shortest_, interval);
}

void LogTimeline::finish() {
  // A game that plainly rolls back so far may also do that just after it has started.
  std::uint16_t deepest = 0;
  for (const Stretch& each : stretches)
    deepest = std::max<std::uint16_t>(deepest, each.start == Stretch::kRollback ? each.depth : 0);
  descends_ = descends_ && records_ > 2 && labels_.size() <= 1 && restart_ == Restart::kUnknown;
  for (Stretch& each : stretches) {
    if (each.start != Stretch::kDoubt) continue;
    if (restart_ == Restart::kMatch) {
      each.start = Stretch::kMatch;
    } else if (restart_ == Restart::kRollback || each.depth <= deepest || descends_) {
      each.start = Stretch::kRollback;
    }
    if (descends_) each.logged_again = 0;
  }
}

std::vector<LogMatch> LogTimeline::arrange(bool doubts_are_matches, bool doubts_repeats) const {
  std::vector<LogMatch> matches;
  auto label = labels_.begin();
  for (std::size_t index = 0; index < stretches.size(); ++index) {
    const Stretch& stretch = stretches[index];
    const bool is_in_doubt =
        stretch.start == Stretch::kDoubt || (stretch.start == Stretch::kRepeat && doubts_repeats);
    if (stretch.start == Stretch::kMatch || (is_in_doubt && doubts_are_matches)) matches.emplace_back();
    if (label != labels_.end() && label->first == index) matches.back().label = label++->second;
    std::vector<LogMatch::Piece>& pieces = matches.back().pieces;
    if (!descends_) {
      while (!pieces.empty() && pieces.back().stretch->first >= stretch.back_to) pieces.pop_back();
      if (!pieces.empty())
        pieces.back().before = std::min(pieces.back().before.value_or(stretch.back_to), stretch.back_to);
    }
    pieces.push_back({&stretch});
  }
  if (descends_) std::ranges::reverse(matches.back().pieces);  // The log has its newest tick first.
  return matches;
}

std::optional<double> LogTimeline::interval() const {
  const bool is_regular =
      intervals_ >= 2 && are_close(inner_intervals_ >= 2 ? shortest_inner_ : shortest_, longest_);
  return is_regular ? std::optional(longest_) : std::nullopt;
}

// One repeat is a rollback, unless it is all that the log has.
bool LogTimeline::most_ticks_repeat() const {
  return 2 * repeated_ticks_ >= records_ - repeats_ && (repeats_ > 1 || (repeats_ == 1 && records_ == 2));
}

const Stretch* LogTimeline::first_with(Stretch::Start start) const {
  const auto found = std::ranges::find(stretches, start, &Stretch::start);
  return found == stretches.end() ? nullptr : &*found;
}

}  // namespace sametick::harness
