#pragma once

#include "compare/divergence.hpp"
#include "compare/pictures.hpp"
#include "compare/record_diff.hpp"
#include "logs/log_states.hpp"

namespace sametick::harness {

// One pass over two logs, match by match and tick by tick.
class LogWalk {
 public:
  // A trace has no matches. `pictures` asks for the divergence's spread and frames.
  LogWalk(std::array<LogSide, 2> sides, std::array<std::vector<LogMatch>, 2> log_matches,
          const LogColumns& columns, bool pictures);

  using Range = std::optional<std::pair<Moment, Moment>>;
  const std::array<std::vector<LogMatch>, 2> matches;
  RecordDiff diff;
  std::array<Range, 2> ranges;  // Of each file.
  std::array<std::uint64_t, 2> ticks{};
  Range compared;
  std::uint64_t compared_ticks = 0;
  std::uint64_t compared_matches = 0;
  std::uint64_t common_ticks = 0;
  std::uint64_t lone_ticks = 0;  // Inside the shared range, and not compared.
  bool has_times = false;
  std::optional<Divergence> divergence;
  Moment divergent_tick;
  std::optional<Moment> last_agreed;
  std::optional<std::size_t> lacking_side;  // If the divergence is a tick that one side does not have.
  bool only_times_differ = false;

 private:
  void walk_match(std::array<bool, 2> has_match, bool has_earlier, bool has_later);
  bool advance(std::size_t side);
  [[nodiscard]] bool may_lack(std::size_t side, Moment tick) const;
  void visit(const LogRecord& a, const LogRecord& b, const LogRecord& either);
  void begin_divergence(const LogRecord& a, const LogRecord& b, const LogRecord& either);
  void add_pictures(const LogRecord& a, const LogRecord& b, Tick tick);

  std::array<LogSide, 2> sides_;
  const LogColumns& columns_;
  std::optional<Pictures> pictures_;
  std::array<LogRecord, 2> records_;
  std::array<std::size_t, 2> match_{};
  std::array<std::optional<LogStates>, 2> states_;
  std::uint64_t visits_ = 0;
  bool is_in_divergent_match_ = false;
};

}  // namespace sametick::harness
