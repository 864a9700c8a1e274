#include "compare/log_walk.hpp"

#include <algorithm>

#include "base/signals.hpp"
#include "base/text.hpp"

namespace sametick::harness {
namespace {

void widen(LogWalk::Range& range, Moment tick) {
  range =
      range ? std::pair(std::min(range->first, tick), std::max(range->second, tick)) : std::pair(tick, tick);
}

bool is_multiple(double length, double interval, const LogTimeline& timeline) {
  return timeline.are_close(interval + std::abs(std::remainder(length, interval)), interval);
}

}  // namespace

LogWalk::LogWalk(std::array<LogSide, 2> sides, std::array<std::vector<LogMatch>, 2> log_matches,
                 const LogColumns& columns, bool pictures)
    : matches(std::move(log_matches)), diff(sides[0], sides[1], columns), sides_(sides), columns_(columns) {
  if (pictures) pictures_.emplace();
  for (const LogSide& side : sides) has_times |= side.log != nullptr && side.log->survey().timeline.has_times;
  const std::array counts{std::max<std::size_t>(matches[0].size(), 1),
                          std::max<std::size_t>(matches[1].size(), 1)};
  // If the matches have numbers, one log may have begun with a later one.
  std::array<std::size_t, 2> skipped{};
  for (const std::size_t side : {0U, 1U}) {
    const std::vector<LogMatch>& own = matches.at(side);
    const std::vector<LogMatch>& other = matches.at(1 - side);
    if (other.empty() || other[0].label.empty() || skipped[0] > 0) continue;
    const auto found = std::ranges::find(own, other[0].label, &LogMatch::label);
    if (found != own.end()) skipped.at(side) = static_cast<std::size_t>(found - own.begin());
  }
  while (match_[0] < counts[0] || match_[1] < counts[1]) {
    const std::array has_match{match_[0] < counts[0] && match_[1] >= skipped[1],
                               match_[1] < counts[1] && match_[0] >= skipped[0]};
    walk_match(has_match, match_[0] > 0 && match_[1] > 0,
               match_[0] + 1 < counts[0] && match_[1] + 1 < counts[1]);
    compared_matches += has_match[0] && has_match[1] ? 1 : 0;
    for (const std::size_t side : {0U, 1U}) match_.at(side) += has_match.at(side) ? 1 : 0;
  }
  if (pictures_ && divergence) pictures_->finish(*divergence);
}

bool LogWalk::advance(std::size_t side) {
  if (!sides_.at(side).source->next(records_.at(side))) return false;
  if (++ticks.at(side) % 64 == 0) throw_if_interrupted();
  widen(ranges.at(side), records_.at(side).tick);
  return true;
}

// Between two matches that both logs have, the shared range has no gap.
void LogWalk::walk_match(std::array<bool, 2> has_match, bool has_earlier, bool has_later) {
  std::array<bool, 2> has{};
  std::array has_begun{has_earlier, has_earlier};
  for (const std::size_t side : {0U, 1U}) {
    if (has_match.at(side) && sides_.at(side).log != nullptr)
      sides_.at(side).log->begin(matches.at(side)[match_.at(side)]);
    has.at(side) = has_match.at(side) && advance(side);
  }
  is_in_divergent_match_ = false;
  if (!divergence) last_agreed.reset();
  const LogRecord nothing;
  while (has[0] || has[1]) {
    const std::array takes{has[0] && (!has[1] || records_[0].tick <= records_[1].tick),
                           has[1] && (!has[0] || records_[1].tick <= records_[0].tick)};
    const std::size_t lacking = takes[0] ? 1 : 0;
    const LogRecord& either = records_.at(1 - lacking);
    if (takes[0] && takes[1]) {
      ++common_ticks;
      visit(records_[0], records_[1], either);
    } else if (has_match.at(lacking) && has_begun.at(lacking) && (has.at(lacking) || has_later)) {
      const bool was_in_step = !divergence;
      if (may_lack(lacking, either.tick)) {
        ++lone_ticks;
      } else {
        visit(takes[0] ? either : nothing, takes[0] ? nothing : either, either);
      }
      if (was_in_step && divergence) lacking_side = lacking;
    }
    for (const std::size_t side : {0U, 1U}) {
      if (!takes.at(side)) continue;
      has_begun.at(side) = true;
      has.at(side) = advance(side);
    }
  }
}

// Whether it proves nothing that this side has no record of the tick. Many games write a row only when
// something happens, so that takes evidence.
bool LogWalk::may_lack(std::size_t side, Moment tick) const {
  if (diff.compares_hashes() || sides_.at(side).log == nullptr) return true;
  const LogTimeline& own = sides_.at(side).log->survey().timeline;
  const TextLog* other_log = sides_.at(1 - side).log;
  const std::optional<double> interval = own.interval();
  if (!interval) return false;
  // It logs at that interval, so it had the tick, until a rollback passed over it.
  const Moment neighbour = records_.at(side).tick;
  const bool is_on_grid =
      is_multiple(std::max(tick, neighbour).since(std::min(tick, neighbour)), *interval, own);
  if (is_on_grid) return tick < neighbour && matches.at(side)[match_.at(side)].pieces.size() > 1;
  const auto others = other_log == nullptr ? std::optional(1.0) : other_log->survey().timeline.interval();
  return others && (other_log == nullptr || !own.are_close(*interval, *others));
}

void LogWalk::visit(const LogRecord& a, const LogRecord& b, const LogRecord& either) {
  const std::optional<bool> agrees = diff.agree(a, b);
  const Tick tick = has_times ? visits_++ : either.tick.whole;
  if (!agrees) return;
  ++compared_ticks;
  widen(compared, either.tick);
  if (*agrees) {
    if (!divergence) last_agreed = either.tick;
    if (is_in_divergent_match_ && !divergence->rejoined_tick && !has_times) divergence->rejoined_tick = tick;
  } else if (!divergence) {
    begin_divergence(a, b, either);
  }
  if (!is_in_divergent_match_) return;
  if (!*agrees) ++divergence->differing_ticks;
  if (pictures_ && !diff.compares_hashes() && Pictures::may_want(tick, *divergence)) add_pictures(a, b, tick);
}

void LogWalk::begin_divergence(const LogRecord& a, const LogRecord& b, const LogRecord& either) {
  Divergence& found = divergence.emplace();
  is_in_divergent_match_ = true;
  divergent_tick = either.tick;
  found.tick = has_times ? visits_ - 1 : either.tick.whole;
  found.exact = last_agreed.has_value();
  if (has_times) found.time = either.time.empty() ? either.tick.text() : either.time;
  if (last_agreed && !has_times) found.last_agreed_tick = last_agreed->whole;
  if (matches[0].size() > 1 || matches[1].size() > 1) {
    const std::size_t side = matches[0].size() > 1 ? 0 : 1;
    found.match = match_.at(side) + 1;
    found.match_label = matches.at(side)[match_.at(side)].label;
  }
  diff.agree(a, b, &found.state);
  only_times_differ = diff.lists_only_times() && !diff.compares_hashes();
  for (const FieldCount& count : found.state.counts) {
    const std::string name = diff.compares_hashes()
                                 ? FieldDifference{.component = count.component, .field = count.field}.name()
                                 : count.component;
    if (!contains(found.components, name)) found.components.push_back(name);
  }
  if (!diff.compares_hashes()) return;
  found.digest_a = found.state.first[0].a.text;
  found.digest_b = found.state.first[0].b.text;
  if (diff.hash_columns() > 1) return;
  found.state = {};
  found.components.clear();
}

void LogWalk::add_pictures(const LogRecord& a, const LogRecord& b, Tick tick) {
  for (const std::size_t side : {0U, 1U}) {
    if (!states_.at(side))
      states_.at(side).emplace(*sides_.at(sides_.at(side).log != nullptr ? side : 1 - side).log, columns_);
  }
  pictures_->see(tick, {states_[0]->schema(), states_[0]->state_of(a)},
                 {states_[1]->schema(), states_[1]->state_of(b)}, *divergence);
}

}  // namespace sametick::harness
