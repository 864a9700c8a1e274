#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "protocol/hook.hpp"
#include "state/state_diff.hpp"

namespace sametick::harness {

struct DrawDifference {
  std::string stream;
  std::string system;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
};

// How far the divergence has spread by one tick.
struct SpreadSample {
  Tick tick = 0;
  std::vector<std::pair<std::string, std::uint64_t>> components;  // Entities that differ; 0: not known.
  StateDiff state;  // Its first differences, if the runs have state at this tick.
};

// Where the entities are in both runs at one tick.
struct PositionFrame {
  struct Point {
    std::uint64_t entity = 0;
    std::optional<std::pair<float, float>> a;
    std::optional<std::pair<float, float>> b;
    bool differs = false;
  };
  Tick tick = 0;
  std::vector<Point> points;  // A sample if there are many. Those that a table lists come first.
  std::uint64_t entities = 0;
};

// Where run `b` first differs from run `a`. Whatever the evidence does not reach is empty.
struct Divergence {
  Tick tick = 0;
  bool exact = true;        // False if the first tick that could be compared already differed.
  std::string system;       // A phase, or "script".
  Hook hook = Hook::kNone;  // If it was outside every phase.
  std::string digest_a;
  std::string digest_b;
  std::vector<std::string> components;  // That differ at the end of the tick; after a load, of the next too.
  StateDiff state;                      // Its first difference is the one to name.
  std::optional<Tick> values_tick;      // Set if `state` is of a later tick.
  std::vector<DrawDifference> draws;
  std::optional<Tick> rejoined_tick;  // The first later tick on which the runs agree again.
  std::uint64_t differing_ticks = 0;  // 0: not counted.

  // For the HTML page; at most some hundreds of samples and some tens of frames.
  std::vector<SpreadSample> spread;
  std::string position_fields;  // "Position.x, Position.y"
  std::vector<PositionFrame> frames;

  std::optional<Tick> last_agreed_tick;  // In a log with gaps, not always the one before `tick`.

  // Only of text logs.
  std::string time;          // If the log has times for ticks. `tick` then counts them from 0.
  std::uint64_t match = 0;   // From 1, if a log has several.
  std::string match_label;   // "episode 0"
  bool has_tick = true;      // False if lines were compared with no pattern for the tick.
  std::uint64_t line_a = 0;  // With --lines, from 1.
  std::uint64_t line_b = 0;
  std::string text_a;  // Empty if the log has ended.
  std::string text_b;

  [[nodiscard]] bool has_place() const { return !system.empty() || hook != Hook::kNone; }
};

}  // namespace sametick::harness
