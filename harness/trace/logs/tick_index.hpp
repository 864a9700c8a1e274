#pragma once

#include <map>
#include <optional>

#include "trace/logs/rows.hpp"

namespace sametick::harness {

// Where the latest record of each tick lies. A log in ascending order needs one entry for each 4 KiB.
class TickIndex {
 public:
  // A stretch of the file whose ticks ascend. Those outside `first` to `last` have been replaced.
  struct Extent {
    Tick first = 0;
    Tick last = 0;
    LogPlace begin;
    std::uint64_t end_offset = 0;
  };

  // The rows from `begin` to `end_offset` are now the record of this tick. They follow those last added.
  // `later_row` is where the next tick begins in the extent that held this one, if that is known.
  void add(Tick tick, LogPlace begin, std::uint64_t end_offset, std::optional<LogPlace> later_row);
  // The first extent with anything at or after this tick.
  [[nodiscard]] const Extent* from(Tick tick) const;
  [[nodiscard]] std::size_t size() const { return extents_.size(); }

 private:
  std::map<Tick, Extent> extents_;  // By last tick.
  std::optional<Tick> latest_;
};

// Reads the latest records, in ascending order of ticks.
class IndexedRows {
 public:
  IndexedRows(const TickIndex& index, RowReader& reader) : index_(index), reader_(reader) {}
  // The next row of a tick from `first` to `last`, or null. `first` never goes down.
  const LogRow* next(Tick first, Tick last = UINT64_MAX);
  // Set once a row after `last` has ended the reading, in the extent that was being read.
  [[nodiscard]] std::optional<LogPlace> later_row() const { return later_row_; }

 private:
  const TickIndex& index_;
  RowReader& reader_;
  const TickIndex::Extent* extent_ = nullptr;
  bool has_begun_ = false;
  LogRow row_;
  std::optional<LogPlace> later_row_;
};

}  // namespace sametick::harness
