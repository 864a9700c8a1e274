// The order of the ticks in one log. Where they go back, either a rollback has made the later records void,
// or a new match has begun. To take a match for a rollback would leave it out of the comparison, so a
// rollback is assumed only on evidence, and every other restart stays in doubt.
#pragma once

#include <cmath>
#include <deque>
#include <string>
#include <vector>

#include "logs/log_file.hpp"
#include "logs/options.hpp"
#include "logs/values.hpp"

namespace sametick::harness {

// A part of the file whose ticks ascend.
struct Stretch {
  // Why it begins. kRepeat is the same tick twice in a row.
  enum Start : std::uint8_t { kMatch, kRollback, kRepeat, kDoubt };
  LogPlace begin;
  std::uint64_t end_offset = 0;
  std::uint32_t context = 0;  // The reader's.
  Start start = kMatch;
  std::uint16_t depth = 0;  // How many records it goes back.
  std::uint32_t logged_again = 0;
  Moment first;
  Moment back_to;  // Before `first` if the rollback began with rows that have no hash.
  Moment last;
};

// The records of one match that no rollback has replaced.
struct LogMatch {
  struct Piece {
    const Stretch* stretch = nullptr;
    std::optional<Moment> before;  // Its records from this tick on have been replaced.
  };
  std::vector<Piece> pieces;
  std::string label;  // "episode 3", if the log has such a column.
};

// A record as the timeline needs it.
struct TickEntry {
  Moment tick;
  LogPlace begin;
  std::uint32_t context = 0;
  bool follows_header = false;
  std::string label;
  std::optional<Moment> back_to;
  std::uint64_t entities = 0;  // One bit for each id, modulo 64.
};

class LogTimeline {
 public:
  explicit LogTimeline(Restart restart) : restart_(restart) {}
  // Throws BadRow if the rows look sorted by entity.
  void add(const TickEntry& entry, std::uint64_t end_offset);
  // Settles what the whole log can settle.
  void finish();
  // The matches, if each doubt is one or is a rollback.
  [[nodiscard]] std::vector<LogMatch> arrange(bool doubts_are_matches, bool doubts_repeats) const;

  // The interval between the ticks, if they are plainly samples. The first and last interval may be shorter.
  [[nodiscard]] std::optional<double> interval() const;
  // Ticks are whole numbers, but a time has been rounded for printing.
  [[nodiscard]] bool are_close(double a, double b) const {
    return std::abs(a - b) <= (has_times ? std::max(a, b) / 16 : 0);
  }
  [[nodiscard]] bool most_ticks_repeat() const;
  [[nodiscard]] const Stretch* first_with(Stretch::Start start) const;
  [[nodiscard]] Moment highest() const { return highest_; }

  std::deque<Stretch> stretches;
  bool has_times = false;

 private:
  Stretch::Start classify(const TickEntry& entry, Stretch& stretch);
  void add_interval(double interval);

  Restart restart_;
  std::vector<std::pair<std::size_t, std::string>> labels_;  // By the stretch at which each begins.
  std::string label_;
  std::deque<std::pair<Moment, std::uint64_t>>
      recent_;                              // The ticks that a rollback could reach, and their entities.
  std::pair<Moment, std::uint64_t> first_;  // Likewise of the match's first tick.
  std::uint64_t match_records_ = 0;
  Moment highest_;
  Moment replaying_to_;
  bool descends_ = true;
  std::uint64_t records_ = 0, repeats_ = 0, repeated_ticks_ = 0;
  std::uint64_t intervals_ = 0, match_intervals_ = 0, inner_intervals_ = 0;
  double longest_ = 0, shortest_ = INFINITY, shortest_inner_ = INFINITY, latest_interval_ = 0;
};

}  // namespace sametick::harness
