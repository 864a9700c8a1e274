// The first pass over a log. It finds every fault of form, so that none comes to light half-way through a
// diff.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trace/logs/cell_values.hpp"
#include "trace/logs/tick_index.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct ComponentUse {
  std::uint64_t rows = 0;
  std::uint64_t records = 0;  // Of ticks, that have such a row.
  std::uint64_t latest_record = UINT64_MAX;
  Sighting with_entity;
  Sighting without_entity;
};

struct LogSurvey {
  explicit LogSurvey(LogFile decoded);
  // After the layout has grown.
  void fit_to_layout();
  // The nameless component stands for the entity itself. If a JSON log has it, then all its entities do.
  [[nodiscard]] std::optional<std::uint32_t> implied_component() const;
  [[nodiscard]] std::uint64_t rows_of(std::size_t component) const;

  LogFile file;
  LogLayout layout;
  std::vector<ComponentUse> components;  // As in the layout.
  std::vector<ColumnValues> columns;     // Likewise.
  TickIndex index;
  Ending ending;
  Tick last_tick = UINT64_MAX;  // What follows is stale: the log was cut off during a rollback.
  std::uint64_t records = 0;    // Of ticks, those that were replaced included.
  std::uint64_t entities = 0;   // Of all those records together.
  std::uint64_t ticks_replaced = 0;
  std::vector<std::string> doubts;                           // About how the log ends.
  std::optional<std::pair<Tick, const char*>> possible_cut;  // A tick that may not be whole, and why.
  std::uint64_t hashes = 0;
  std::uint64_t hashes_missing = 0;
  std::uint64_t hashes_with_letters = 0;
  std::uint64_t hashes_in_long_decimal = 0;  // Too long to be 64 bits in hexadecimal.
};

}  // namespace sametick::harness
