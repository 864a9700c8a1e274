#include "state/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "state/hash.hpp"
#include "state/schema_rules.hpp"

namespace sametick::harness {
namespace {

// Anything longer is a negative stride, or garbage.
constexpr std::size_t kStrideMax = std::size_t{1} << 30;

struct StridedCopy {
  const char* from;
  std::size_t from_stride;
  char* to;
  std::size_t to_stride;
  std::size_t bytes;
};

// Copies from kMove to 2 * kMove bytes of each row in one or two moves, which may overlap.
template <std::size_t kMove, class Rows>
void copy_in_moves(const StridedCopy copy, Rows rows) {
  const std::size_t tail = copy.bytes - kMove;
  if (tail == 0) {
    return rows([=](std::size_t from, std::size_t to) {
      std::memcpy(copy.to + to * copy.to_stride, copy.from + from * copy.from_stride, kMove);
    });
  }
  rows([=](std::size_t from, std::size_t to) {
    std::memcpy(copy.to + to * copy.to_stride, copy.from + from * copy.from_stride, kMove);
    std::memcpy(copy.to + to * copy.to_stride + tail, copy.from + from * copy.from_stride + tail, kMove);
  });
}

// `rows(visit)` calls visit(from, to) with the two numbers of each row to copy.
template <class Rows>
[[gnu::flatten]] void copy_strided(const StridedCopy& copy, Rows rows) {
  if (copy.bytes < 2) return copy_in_moves<1>(copy, rows);
  if (copy.bytes < 4) return copy_in_moves<2>(copy, rows);
  if (copy.bytes < 8) return copy_in_moves<4>(copy, rows);
  if (copy.bytes < 16) return copy_in_moves<8>(copy, rows);
  if (copy.bytes <= 32) return copy_in_moves<16>(copy, rows);
  if (copy.bytes <= 64) return copy_in_moves<32>(copy, rows);
  rows([&](std::size_t from, std::size_t to) {
    std::memcpy(copy.to + to * copy.to_stride, copy.from + from * copy.from_stride, copy.bytes);
  });
}

auto first_rows(std::size_t count) {
  return [count](auto visit) {
    std::size_t row = 0;
    // Unrolled, because copying a row costs less than the loop's own overhead.
    for (; row + 4 <= count; row += 4) {
      visit(row, row);
      visit(row + 1, row + 1);
      visit(row + 2, row + 2);
      visit(row + 3, row + 3);
    }
    for (; row < count; ++row) visit(row, row);
  };
}

// A function of its own, so that the common case of a whole page compiles to a few moves.
[[gnu::noinline]] SlotMask mask_of_last_page(const std::uint64_t* words, std::size_t page, std::size_t rows) {
  SlotMask mask = SlotMask::first(rows);
  for (std::size_t w = 0; words != nullptr && w * 64 < rows; ++w) mask.words[w] &= words[page * 4 + w];
  return mask;
}

void zero_rows(char* rows, std::size_t row_bytes, const SlotMask& slots) {
  static constexpr char kZeros[64] = {};
  if (row_bytes == 0 || row_bytes > sizeof kZeros) {
    return slots.for_each([&](std::size_t slot) { std::memset(rows + slot * row_bytes, 0, row_bytes); });
  }
  copy_strided({kZeros, 0, rows, row_bytes, row_bytes},
               [&](auto visit) { slots.for_each([&](std::size_t slot) { visit(0, slot); }); });
}

}  // namespace

void TableRows::open(const sametick_table& table) {
  table_ = table;
  const auto refuse = [&](const std::string& cause) {
    throw Misuse(fmt::format("the table of `{}` {}", component_.name, cause));
  };
  if (table.column_count != layout_.places.size()) {
    refuse(fmt::format("has a column_count of {}, but needs {}: one for each declared field",
                       table.column_count, layout_.places.size()));
  }
  if (table.rows > kDenseIdsEnd) refuse(fmt::format("has {} rows, and the limit is 2^32", table.rows));
  if (table_.id_stride == 0 || table_.ids == nullptr) table_.id_stride = sizeof(std::uint64_t);
  if (table_.id_stride < sizeof(std::uint64_t) || table_.id_stride > kStrideMax) {
    refuse(fmt::format("has an id_stride of {} bytes, but ids take 8", table.id_stride));
  }
  spans_.clear();
  packed_ = false;
  if (!has_rows() || layout_.synced_fields == 0) return;
  if (table.columns == nullptr) refuse("has NULL for its columns");
  for (std::uint32_t f = 0; f < layout_.places.size(); ++f) {
    const RowLayout::Place& place = layout_.places[f];
    if (place.bytes != 0) check_column(f);
    if (place.bytes == 0 || place.variable) continue;
    const Span span{static_cast<const char*>(table.columns[f].data), table.columns[f].stride, place.offset,
                    place.bytes};
    Span* last = spans_.empty() ? nullptr : &spans_.back();
    if (last != nullptr && last->stride == span.stride && last->data + last->bytes == span.data &&
        last->offset + last->bytes == span.offset) {
      last->bytes += span.bytes;
    } else {
      spans_.push_back(span);
    }
  }
  packed_ = spans_.size() == 1 && spans_[0].bytes == layout_.row_bytes && spans_[0].stride == spans_[0].bytes;
}

void TableRows::check_column(std::uint32_t field) const {
  const sametick_column& column = table_.columns[field];
  const RowLayout::Place& place = layout_.places[field];
  const auto refuse = [&](const std::string& cause) {
    throw Misuse(
        fmt::format("the column of `{}` {}", field_path(component_, component_.fields[field]), cause));
  };
  if (column.data == nullptr) refuse("has NULL for its data");
  const std::size_t bytes = place.variable ? sizeof(sametick_span) : place.bytes;
  if (table_.rows > 1 && (column.stride < bytes || column.stride > kStrideMax)) {
    refuse(fmt::format("has a stride of {} bytes, but each row takes {}", column.stride, bytes));
  }
  if (place.variable && column.item_stride != 0 &&
      (column.item_stride < place.item_bytes || column.item_stride > kStrideMax)) {
    refuse(fmt::format("has an item_stride of {} bytes, but each item takes {}", column.item_stride,
                       place.item_bytes));
  }
}

bool TableRows::has_rows() const {
  // Search for a present row only if a pointer is NULL, since only then does the answer matter.
  const auto lacks_data = [](const sametick_column& column) { return column.data == nullptr; };
  if (table_.columns != nullptr &&
      std::none_of(table_.columns, table_.columns + table_.column_count, lacks_data)) {
    return table_.rows != 0;
  }
  for (std::size_t page = 0; page < pages(); ++page) {
    if (!present(page).empty()) return true;
  }
  return false;
}

bool TableRows::in_page_order() const {
  if (component_.global && (table_.rows > 1 || table_.ids != nullptr)) return false;
  if (dense_ids_) return table_.ids == nullptr;
  if (table_.present != nullptr) return false;
  if (table_.ids == nullptr) return true;
  for (std::size_t row = 1; row < table_.rows; ++row) {
    if (id(row - 1) >= id(row)) return false;
  }
  return true;
}

std::uint64_t TableRows::id(std::size_t row) const {
  if (table_.ids == nullptr) return row;
  return load<std::uint64_t>(reinterpret_cast<const char*>(table_.ids) + row * table_.id_stride);
}

inline SlotMask TableRows::mask_of(const std::uint64_t* words, std::size_t page) const {
  const std::size_t rows = table_.rows - page * kPageRows;
  if (rows < kPageRows) return mask_of_last_page(words, page, rows);
  return words == nullptr ? ~SlotMask{} : load<SlotMask>(words + page * 4);
}

SlotMask TableRows::present(std::size_t page) const { return mask_of(table_.present, page); }

SlotMask TableRows::enabled(std::size_t page, const SlotMask& present) const {
  return table_.enabled == nullptr ? present : mask_of(table_.enabled, page) & present;
}

void TableRows::gather_first(std::size_t page, std::size_t count, char* into) const {
  for (const Span& span : spans_) {
    const char* from = span.data + page * kPageRows * span.stride;
    if (packed_) {
      std::memcpy(into, from, count * span.bytes);
    } else {
      copy_strided({from, span.stride, into + span.offset, layout_.row_bytes, span.bytes}, first_rows(count));
    }
  }
}

void TableRows::gather(std::size_t page, const SlotMask& slots, char* into) const {
  if (const std::size_t end = slots.end(); slots.count() == end) return gather_first(page, end, into);
  for (const Span& span : spans_) {
    const char* from = span.data + page * kPageRows * span.stride;
    copy_strided({from, span.stride, into + span.offset, layout_.row_bytes, span.bytes}, [&](auto visit) {
      std::size_t row = 0;
      slots.for_each([&](std::size_t slot) { visit(slot, row++); });
    });
  }
}

void TableRows::gather_items(std::size_t row, std::uint32_t field, char* packed_row,
                             std::string& items) const {
  const sametick_column& column = table_.columns[field];
  const RowLayout::Place& place = layout_.places[field];
  const auto span = load<sametick_span>(static_cast<const char*>(column.data) + row * column.stride);
  if (span.count > kValueBytesMax / place.item_bytes || (span.items == nullptr && span.count != 0)) {
    throw Misuse(fmt::format("`{}` of entity {} has {} items, {}",
                             field_path(component_, component_.fields[field]), id(row), span.count,
                             span.items == nullptr ? "at NULL" : "which take more than 128 MiB"));
  }
  const auto count = static_cast<std::uint32_t>(span.count);
  std::memcpy(packed_row + place.offset, &count, sizeof count);
  if (count == 0) return;
  const char* from = static_cast<const char*>(span.items) + column.item_offset;
  if (column.item_stride == 0 || column.item_stride == place.item_bytes) {
    items.append(from, count * place.item_bytes);
    return;
  }
  const std::size_t start = items.size();
  items.resize(start + count * place.item_bytes);
  copy_strided({from, column.item_stride, items.data() + start, place.item_bytes, place.item_bytes},
               first_rows(count));
}

void TableRows::copy_page(std::size_t number, Page& page) const {
  page.number = number;
  page.present = present(number);
  page.enabled = enabled(number, page.present);
  const std::size_t rows = page.present.count();
  page.ids.resize(dense_ids_ ? 0 : rows);
  for (std::size_t row = 0; row < page.ids.size(); ++row) page.ids[row] = id(number * kPageRows + row);
  page.rows.resize(rows * layout_.row_bytes);
  gather(number, page.present, page.rows.data());
  page.items.clear();
  page.item_starts.clear();
  if (layout_.variables.empty()) return;
  char* packed_row = page.rows.data();
  page.present.for_each([&](std::size_t slot) {
    page.item_starts.push_back(page.items.size());
    for (const std::uint32_t field : layout_.variables) {
      gather_items(number * kPageRows + slot, field, packed_row, page.items);
    }
    packed_row += layout_.row_bytes;
  });
}

std::string_view TableRows::rows_to_hash(std::size_t page, const SlotMask& present, Scratch& scratch) const {
  const std::size_t row_bytes = layout_.row_bytes;
  const bool full = present.full();
  const std::size_t rows = full ? kPageRows : present.count();
  const std::size_t slots = full ? kPageRows : present.end();
  if (packed_ && rows == slots) return {spans_[0].data + page * kPageRows * row_bytes, rows * row_bytes};
  if (!hashed_with_holes(rows)) {
    char* packed = scratch.take(rows * row_bytes);
    gather(page, present, packed);
    return {packed, rows * row_bytes};
  }
  char* spread = scratch.take(slots * row_bytes);
  gather_first(page, slots, spread);
  if (rows != slots) zero_rows(spread, row_bytes, ~present & SlotMask::first(slots));
  return {spread, slots * row_bytes};
}

std::uint64_t TableRows::digest_page(std::size_t number, Page& spare, Scratch& scratch) const {
  // Most pages of a large world are full, and are hashed where they lie.
  const auto is_full = [&](const std::uint64_t* words) {
    return words == nullptr || load<SlotMask>(words + number * 4).full();
  };
  if (packed_ && dense_ids_ && layout_.variables.empty() && (number + 1) * kPageRows <= table_.rows &&
      is_full(table_.present) && is_full(table_.enabled)) {
    const std::size_t bytes = kPageRows * layout_.row_bytes;
    return digest_of_full_page(number, {spans_[0].data + number * bytes, bytes});
  }
  const SlotMask slots = present(number);
  if (slots.empty()) return 0;
  const bool ids_at_hand = dense_ids_ || (table_.ids != nullptr && table_.id_stride == sizeof(std::uint64_t));
  if (!layout_.variables.empty() || !ids_at_hand) {
    copy_page(number, spare);
    return digest_of_page(spare, layout_, scratch);
  }
  PageBytes bytes{.rows = rows_to_hash(number, slots, scratch)};
  if (!dense_ids_) bytes.ids = bytes_of(table_.ids + number * kPageRows, slots.count());
  return digest_of_page(number, slots, enabled(number, slots), bytes);
}

}  // namespace sametick::harness
