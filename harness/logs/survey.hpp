// The first pass over a log. It finds every fault of form, so that none comes to light half-way through a
// diff.
#pragma once

#include <memory>
#include <vector>

#include "logs/column_use.hpp"
#include "logs/rows.hpp"
#include "logs/timeline.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct LogSurvey {
  bool is_hash_log = false;
  LogTimeline timeline;
  std::vector<ColumnUse> uses;  // By column.
  std::uint64_t records = 0;    // Those that were replaced included.
  std::uint64_t rows = 0;
  std::uint64_t rows_without_hash = 0;
  std::uint64_t other_lines = 0;  // After the first row.
  Sighting other_line;
  Ending ending;
  std::optional<std::pair<Moment, const char*>> possible_cut;  // A tick that may not be whole, and why.
};

// Reads to the end. A fault is an InputError that names its line.
[[nodiscard]] LogSurvey survey_log(const LogFile& file, RowReader& reader);
// Whether the last line that was read is a record of a hash log. Another row replaces nothing.
[[nodiscard]] bool has_hash(const RowReader& reader);

}  // namespace sametick::harness
