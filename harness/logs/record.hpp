#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "logs/columns.hpp"

namespace sametick::harness {

struct LogEntity {
  enum Kind : std::uint8_t { kGlobal, kNumbered, kNamed };
  Kind kind = kGlobal;
  std::uint64_t id = 0;   // Of a name, its hash.
  std::string_view text;  // As the log has it; may be empty for a plain number.

  // Empty text gives the global state.
  [[nodiscard]] static LogEntity read(std::string_view text);
  [[nodiscard]] std::string name() const { return text.empty() ? std::to_string(id) : std::string(text); }
  [[nodiscard]] std::strong_ordering order(const LogEntity& other) const;
};

// The rows of one line or of one tick, packed so that records that were written alike are quick to compare.
class LogRecord {
 public:
  void clear();
  void add_row(const LogEntity& entity);
  // To the last row.
  void add_value(std::uint32_t column, std::string_view text, LogValue::Kind kind = LogValue::kBare) {
    cells_.push_back({static_cast<std::uint32_t>(texts_.size()), static_cast<std::uint32_t>(text.size()),
                      static_cast<std::uint16_t>(column), kind});
    texts_ += text;
    ++rows_.back().cells;
  }
  void append(const LogRecord& other);

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] std::size_t bytes() const { return texts_.size(); }
  [[nodiscard]] LogEntity entity(std::size_t row) const {
    const Row& each = rows_[row];
    return {each.kind, each.id, {texts_.data() + each.text, each.text_size}};
  }
  [[nodiscard]] std::size_t values() const { return cells_.size(); }
  [[nodiscard]] LogValue value(std::size_t index) const {
    const Cell& cell = cells_[index];
    return {{texts_.data() + cell.text, cell.text_size}, cell.column, cell.kind};
  }
  // The indices of a row's values: from the first, to before the second.
  [[nodiscard]] std::pair<std::size_t, std::size_t> values_of(std::size_t row) const {
    return {rows_[row].first_cell, rows_[row].first_cell + rows_[row].cells};
  }
  [[nodiscard]] bool is_written_as(const LogRecord& other) const {
    return texts_ == other.texts_ && cells_ == other.cells_ && rows_ == other.rows_;
  }

  Moment tick;
  std::string time;  // The tick as the log has it, if it is a time.

 private:
  struct Row {
    std::uint64_t id;
    std::uint32_t text, text_size, first_cell, cells;
    LogEntity::Kind kind;
    bool operator==(const Row&) const = default;
  };
  struct Cell {
    std::uint32_t text, text_size;
    std::uint16_t column;
    LogValue::Kind kind;
    bool operator==(const Cell&) const = default;
  };
  std::vector<Row> rows_;
  std::vector<Cell> cells_;
  std::string texts_;
};

// Goes through a record's entities in ascending order, and joins the rows of each.
class EntityCursor {
 public:
  EntityCursor(const LogRecord& record, const LogColumns& columns);
  [[nodiscard]] bool is_done() const { return at_ == order_.size(); }
  [[nodiscard]] LogEntity entity() const { return record_.entity(order_[at_]); }
  // The values of entity(), by component and then by column, and moves on. Valid until the next call.
  std::span<const LogValue> take();

 private:
  const LogRecord& record_;
  const LogColumns& columns_;
  std::vector<std::uint32_t> order_;
  std::size_t at_ = 0;
  std::vector<LogValue> values_;
};

// Removes and returns the first values, for as long as they are wanted.
template <class Wanted>
std::span<const LogValue> take_while(std::span<const LogValue>& values, Wanted is_wanted) {
  std::size_t count = 0;
  while (count < values.size() && is_wanted(values[count])) ++count;
  return std::exchange(values, values.subspan(count)).first(count);
}

}  // namespace sametick::harness
