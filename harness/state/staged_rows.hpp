// Collects a component's rows in any order, and hands them out as pages.
//
// Engines mostly list the same ids in the same order as last time, and give every field for them in that
// order. So each field has a cursor that walks along the last show's ids. While the cursors are in step, a
// put is one comparison and one store: no search, no record of which fields were given, and no sort
// afterwards. A put that is out of step ends that for the rest of the show, and from then on each field of
// each row is marked.
#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "state/page.hpp"
#include "state/table_rows.hpp"

namespace sametick::harness {

// The row that a field is expected to be given for next. The public header moves these too.
using RowCursor = sametick_cursor_;

// Ends the list of ids. An entity may have this id too, but is never expected.
inline constexpr std::uint64_t kEndOfIds = UINT64_MAX;
inline constexpr RowCursor kStoppedCursor{&kEndOfIds, nullptr, 0};

// Returns where the value of the expected row goes.
inline char* advance_cursor(RowCursor& cursor) {
  ++cursor.id;
  return std::exchange(cursor.place, cursor.place + cursor.stride);
}

// Throws Misuse.
class StagedRows {
 public:
  StagedRows(const Component& component, const RowLayout& layout, bool dense_ids);

  // Keeps a field's cursor here, so that the caller can put expected values itself. The cursor of a local
  // field leads to 8 bytes that nobody reads.
  void use_cursor(std::uint32_t field, RowCursor& cursor) { cursors_[field] = &cursor; }
  // Likewise for put_whole_row.
  [[nodiscard]] RowCursor& whole_row_cursor() { return whole_rows_; }
  // No cursor expects anything from now on.
  void stop_cursors();

  void clear();
  // Where the caller writes a fixed field; null if it is local.
  [[nodiscard]] char* put_fixed(std::uint32_t field, std::uint64_t id);
  void put_variable(std::uint32_t field, std::uint64_t id, std::string_view items);
  void put_row(std::uint64_t id, bool enabled);
  // Where the caller writes all the fields of a row, which has no variable one. If it returns nothing, the
  // caller must put them one by one.
  [[nodiscard]] std::optional<char*> put_whole_row(std::uint64_t id);
  void put_table(const TableRows& table);

  // Checks that every row is whole. next_page then gives the pages in ascending order.
  void finish();
  [[nodiscard]] bool next_page(Page& page);

 private:
  enum class Mode : std::uint8_t { kEmpty, kFieldsInStep, kWholeRowsInStep, kMarked };
  enum Mark : std::uint8_t { kMissing, kGiven, kDisabled };

  // A slot is a field, or after those the row itself.
  [[nodiscard]] std::uint32_t row_slot() const { return static_cast<std::uint32_t>(layout_.places.size()); }
  [[nodiscard]] bool is_local(std::uint32_t slot) const {
    return slot < row_slot() && layout_.places[slot].bytes == 0;
  }
  [[nodiscard]] std::size_t row_of(const RowCursor& cursor) const {
    return static_cast<std::size_t>(cursor.id - ids_.data());
  }
  [[nodiscard]] RowCursor cursor_at(std::uint32_t slot, std::size_t row);
  // Notes that the slot is given for this id, and returns the row.
  std::size_t claim(std::uint32_t slot, std::uint64_t id);
  // Moves the cursor over its next row, which is or now becomes this id's. Fails if that is out of step.
  [[nodiscard]] bool step(RowCursor& cursor, std::uint64_t id);
  [[nodiscard]] std::size_t rows_reached() const;
  void start_marking();

  std::size_t row_for(std::uint64_t id);
  [[nodiscard]] std::optional<std::size_t> find_row(std::uint64_t id);
  void add_row(std::uint64_t id);
  void forget_later_ids();
  void grow();
  [[nodiscard]] std::size_t& index_cell(std::uint64_t id);
  void update_index();
  void copy_row(std::size_t row, std::size_t slot, Page& page, char* into) const;
  [[noreturn]] void refuse_id(std::uint64_t id) const;
  [[noreturn]] void refuse_duplicate(std::uint64_t id) const;
  [[noreturn]] void refuse_partial_row() const;

  const Component& component_;
  const RowLayout& layout_;
  bool dense_ids_;
  std::size_t slots_;

  Mode mode_ = Mode::kEmpty;
  std::vector<RowCursor> own_cursors_;
  std::vector<RowCursor*> cursors_;  // For each slot.
  RowCursor whole_rows_ = kStoppedCursor;
  char discarded_[sizeof(std::uint64_t)] = {};

  std::size_t count_ = 0;  // Of the rows so far. While cursors are in step, it may lag behind them.
  std::size_t last_marked_ = 0;
  std::size_t fields_marked_ = 0;
  // known_ distinct ids, then kEndOfIds. Those from count_ on are left from the last show.
  std::vector<std::uint64_t> ids_{kEndOfIds};
  std::size_t known_ = 0;
  std::uint64_t id_max_ = 0;  // An upper bound of the known ids.
  std::size_t room_ = 0;      // How many rows ids_ and the next three hold.
  std::vector<Mark> marks_;   // For each row and slot.
  std::string rows_;
  std::vector<std::size_t> item_starts_;  // For each row and variable field.
  std::string items_;

  std::vector<std::size_t> index_;  // A hash table from id to row + 1; 0 is an empty slot.
  std::size_t indexed_ = 0;         // How many of ids_ are in index_.
  std::vector<std::size_t> order_;  // The rows by ascending id; empty once ids_ changes.
  bool came_in_order_ = false;
  bool any_disabled_ = false;
  std::size_t handed_out_ = 0;
};

}  // namespace sametick::harness
