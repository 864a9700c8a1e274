#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "state/page.hpp"
#include "state/table_rows.hpp"

namespace sametick::harness {

// Collects a component's rows in any order, and hands them out as pages. Throws Misuse.
// Engines mostly list the same ids in the same order as last time, which then costs no search and no sort.
class StagedRows {
 public:
  StagedRows(const Component& component, const RowLayout& layout, bool dense_ids)
      : component_(component),
        layout_(layout),
        dense_ids_(dense_ids),
        marks_a_row_(layout.places.size() + 1) {}

  void clear();
  // Where the caller writes a fixed field; null if it is local.
  [[nodiscard]] char* put_fixed(std::uint32_t field, std::uint64_t id) {
    const std::size_t row = row_for(id);
    const RowLayout::Place& place = layout_.places[field];
    if (place.bytes == 0) return nullptr;
    open_row_ = {id, &marks_[row * marks_a_row_], rows_.data() + row * layout_.row_bytes};
    if (!claim_in_open_row(field, id)) refuse_duplicate(id);
    return open_row() + place.offset;
  }
  // The fast path for a synced field, when the last put_fixed was for the same id. If it returns false, call
  // put_fixed.
  [[nodiscard]] bool claim_in_open_row(std::uint32_t field, std::uint64_t id) {
    if (id != open_row_.id || open_row_.marks == nullptr || open_row_.marks[field] != kMissing) return false;
    open_row_.marks[field] = kGiven;
    ++fields_given_;
    return true;
  }
  [[nodiscard]] char* open_row() const { return open_row_.bytes; }
  void close_row() { open_row_ = {}; }
  void put_variable(std::uint32_t field, std::uint64_t id, std::string_view items);
  void put_row(std::uint64_t id, bool enabled);
  void put_table(const TableRows& table);

  // Checks that every row is whole. next_page then gives the pages in ascending order.
  void finish();
  [[nodiscard]] bool next_page(Page& page);

 private:
  enum Mark : std::uint8_t { kMissing, kGiven, kDisabled };

  struct OpenRow {
    std::uint64_t id = 0;
    Mark* marks = nullptr;
    char* bytes = nullptr;
  };

  std::size_t row_for(std::uint64_t id) {
    if (cursor_ < count_ && ids_[cursor_] == id) return cursor_;
    if (count_ < ids_.size() && ids_[count_] == id) return cursor_ = count_++;
    return cursor_ = find_or_add(id);
  }
  std::size_t find_or_add(std::uint64_t id);
  void grow();
  [[nodiscard]] std::size_t& index_cell(std::uint64_t id);
  void update_index();
  void copy_row(std::size_t row, std::size_t slot, Page& page, char* into) const;
  [[noreturn]] void refuse_duplicate(std::uint64_t id) const;
  [[noreturn]] void refuse_partial_row() const;

  const Component& component_;
  const RowLayout& layout_;
  bool dense_ids_;
  std::size_t marks_a_row_;  // One for each field, and one for the row itself.

  OpenRow open_row_;
  std::size_t count_ = 0;
  std::size_t cursor_ = 0;
  std::size_t fields_given_ = 0;
  // Distinct ids. Those from count_ on are left from the last show, and predict the next ids.
  std::vector<std::uint64_t> ids_;
  std::uint64_t id_max_ = 0;  // An upper bound of ids_.
  std::size_t room_ = 0;      // How many rows the next three hold: no fewer than ids_.
  std::vector<Mark> marks_;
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
