#pragma once

#include <sametick/sametick.h>

#include <cstdint>
#include <string>
#include <vector>

#include "state/digest.hpp"
#include "state/page.hpp"

namespace sametick::harness {

// Reads an engine's strided columns as packed rows, 256 at a time.
class TableRows {
 public:
  TableRows(const Component& component, const RowLayout& layout, bool dense_ids)
      : component_(component), layout_(layout), dense_ids_(dense_ids) {}

  // Throws Misuse unless the columns fit the component. The table is read until the next open.
  void open(const sametick_table& table);
  [[nodiscard]] std::size_t pages() const { return (table_.rows + kPageRows - 1) / kPageRows; }
  // Whether each page of the table is a page of the state, so that nothing needs sorting.
  [[nodiscard]] bool in_page_order() const;
  [[nodiscard]] std::uint64_t id(std::size_t row) const;
  [[nodiscard]] SlotMask present(std::size_t page) const;
  [[nodiscard]] SlotMask enabled(std::size_t page, const SlotMask& present) const;

  // The fixed fields of these slots of a page, as packed rows.
  void gather(std::size_t page, const SlotMask& slots, char* into) const;
  // Appends the items of a variable field, and writes their count into the packed row.
  void gather_items(std::size_t row, std::uint32_t field, char* packed_row, std::string& items) const;

  // For a table in page order. The digest of a page without rows is 0.
  void copy_page(std::size_t number, Page& page) const;
  [[nodiscard]] std::uint64_t digest_page(std::size_t number, Page& spare, Scratch& scratch) const;

 private:
  // Neighbouring fields that also lie side by side in the engine's memory.
  struct Span {
    const char* data;
    std::size_t stride;
    std::size_t offset;
    std::size_t bytes;
  };

  void check_column(std::uint32_t field) const;
  [[nodiscard]] bool has_rows() const;
  [[nodiscard]] SlotMask mask_of(const std::uint64_t* words, std::size_t page) const;
  [[nodiscard]] std::string_view rows_to_hash(std::size_t page, const SlotMask& present,
                                              Scratch& scratch) const;
  void gather_first(std::size_t page, std::size_t count, char* into) const;

  const Component& component_;
  const RowLayout& layout_;
  bool dense_ids_;
  sametick_table table_{};
  std::vector<Span> spans_;
  bool packed_ = false;  // The engine's memory holds packed rows already.
};

}  // namespace sametick::harness
