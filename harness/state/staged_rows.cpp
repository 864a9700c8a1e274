#include "state/staged_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "state/hash.hpp"

namespace sametick::harness {

void StagedRows::clear() {
  std::fill_n(marks_.begin(), count_ * marks_a_row_, kMissing);
  count_ = cursor_ = fields_given_ = 0;
  any_disabled_ = false;
  items_.clear();
}

std::size_t& StagedRows::index_cell(std::uint64_t id) {
  const std::size_t mask = index_.size() - 1;
  std::size_t cell = chain(0, id) & mask;
  while (index_[cell] != 0 && ids_[index_[cell] - 1] != id) cell = (cell + 1) & mask;
  return index_[cell];
}

void StagedRows::update_index() {
  if (indexed_ == 0 || index_.size() < 2 * ids_.size()) {
    index_.assign(std::bit_ceil(2 * ids_.size() + 16), 0);
    indexed_ = 0;
  }
  for (; indexed_ < ids_.size(); ++indexed_) index_cell(ids_[indexed_]) = indexed_ + 1;
}

std::size_t StagedRows::find_or_add(std::uint64_t id) {
  if (cursor_ + 1 < count_ && ids_[cursor_ + 1] == id) return cursor_ + 1;
  if (count_ != 0 && id <= id_max_) {
    update_index();
    if (const std::size_t found = index_cell(id); found != 0 && found <= count_) return found - 1;
  }
  if (component_.global && id != 0) {
    throw Misuse(fmt::format("`{}` is global, so its id is 0 and not {}", component_.name, id));
  }
  if (dense_ids_ && id >= kDenseIdsEnd) {
    throw Misuse(fmt::format("`{}` is given the id {}, but dense ids are below 2^32", component_.name, id));
  }
  if (ids_.size() > count_) {
    ids_.resize(count_);
    if (indexed_ > count_) indexed_ = 0;
    id_max_ = ids_.empty() ? 0 : *std::max_element(ids_.begin(), ids_.end());
  }
  if (count_ == room_) grow();
  order_.clear();
  id_max_ = std::max(id_max_, id);
  ids_.push_back(id);
  return count_++;
}

void StagedRows::grow() {
  close_row();
  const std::size_t room = room_ + room_ / 2 + 1;
  marks_.resize(room * marks_a_row_);
  rows_.resize(room * layout_.row_bytes);
  item_starts_.resize(room * layout_.variables.size());
  room_ = room;
}

void StagedRows::put_variable(std::uint32_t field, std::uint64_t id, std::string_view items) {
  char* count_place = put_fixed(field, id);
  if (count_place == nullptr) return;
  const RowLayout::Place& place = layout_.places[field];
  const auto count = static_cast<std::uint32_t>(items.size() / place.item_bytes);
  std::memcpy(count_place, &count, sizeof count);
  item_starts_[cursor_ * layout_.variables.size() + place.variable_index] = items_.size();
  items_ += items;
}

void StagedRows::put_row(std::uint64_t id, bool enabled) {
  const std::size_t row = row_for(id);
  Mark& mark = marks_[(row + 1) * marks_a_row_ - 1];
  if (mark != kMissing) refuse_duplicate(id);
  mark = enabled ? kGiven : kDisabled;
  any_disabled_ |= !enabled;
}

void StagedRows::put_table(const TableRows& table) {
  for (std::size_t page = 0; page < table.pages(); ++page) {
    const SlotMask present = table.present(page);
    const SlotMask enabled = table.enabled(page, present);
    const std::size_t first = page * kPageRows;
    std::size_t row = count_;
    present.for_each([&](std::size_t slot) { put_row(table.id(first + slot), enabled.has(slot)); });
    table.gather(page, present, rows_.data() + row * layout_.row_bytes);
    if (layout_.variables.empty()) continue;
    present.for_each([&](std::size_t slot) {
      for (const std::uint32_t field : layout_.variables) {
        item_starts_[row * layout_.variables.size() + layout_.places[field].variable_index] = items_.size();
        table.gather_items(first + slot, field, rows_.data() + row * layout_.row_bytes, items_);
      }
      ++row;
    });
  }
  fields_given_ = count_ * layout_.synced_fields;
}

void StagedRows::finish() {
  if (fields_given_ != count_ * layout_.synced_fields) refuse_partial_row();
  handed_out_ = 0;
  if (order_.size() == count_ && ids_.size() == count_) return;
  ids_.resize(count_);
  if (indexed_ > count_) indexed_ = 0;
  order_.resize(count_);
  std::iota(order_.begin(), order_.end(), std::size_t{0});
  came_in_order_ = std::is_sorted(ids_.begin(), ids_.end());
  if (came_in_order_) return;
  std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) { return ids_[a] < ids_[b]; });
}

void StagedRows::copy_row(std::size_t row, std::size_t slot, Page& page, char* into) const {
  page.present.set(slot);
  if (marks_[(row + 1) * marks_a_row_ - 1] != kDisabled) page.enabled.set(slot);
  const char* packed = rows_.data() + row * layout_.row_bytes;
  std::memcpy(into, packed, layout_.row_bytes);
  if (layout_.variables.empty()) return;
  page.item_starts.push_back(page.items.size());
  const std::size_t* start = &item_starts_[row * layout_.variables.size()];
  for (const std::uint32_t field : layout_.variables) {
    page.items.append(items_, *start++, layout_.variable_bytes(packed, field));
  }
}

bool StagedRows::next_page(Page& page) {
  if (handed_out_ == count_) return false;
  const std::size_t* rows = &order_[handed_out_];
  std::size_t count = std::min(kPageRows, count_ - handed_out_);
  page.number = (dense_ids_ ? ids_[rows[0]] : handed_out_) / kPageRows;
  if (dense_ids_) {
    const auto on_page = [&](std::size_t row) { return ids_[row] / kPageRows == page.number; };
    count = static_cast<std::size_t>(std::partition_point(rows, rows + count, on_page) - rows);
  }
  page.present = page.enabled = {};
  page.ids.resize(dense_ids_ ? 0 : count);
  page.rows.resize(count * layout_.row_bytes);
  page.items.clear();
  page.item_starts.clear();
  if (came_in_order_ && !dense_ids_ && !any_disabled_ && layout_.variables.empty()) {
    page.present = page.enabled = SlotMask::first(count);
    std::copy_n(&ids_[handed_out_], count, page.ids.data());
    rows_.copy(page.rows.data(), page.rows.size(), handed_out_ * layout_.row_bytes);
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t id = ids_[rows[i]];
      if (!dense_ids_) page.ids[i] = id;
      copy_row(rows[i], dense_ids_ ? id % kPageRows : i, page, page.rows.data() + i * layout_.row_bytes);
    }
  }
  handed_out_ += count;
  return true;
}

void StagedRows::refuse_duplicate(std::uint64_t id) const {
  throw Misuse(fmt::format("duplicate id: `{}` is shown twice for entity {}", component_.name, id));
}

void StagedRows::refuse_partial_row() const {
  for (std::size_t row = 0; row < count_; ++row) {
    for (std::size_t f = 0; f < layout_.places.size(); ++f) {
      if (layout_.places[f].bytes == 0 || marks_[row * marks_a_row_ + f] != kMissing) continue;
      throw Misuse(fmt::format("entity {} has a partial row: `{}` is not shown", ids_[row],
                               field_path(component_, component_.fields[f])));
    }
  }
  assertion_failed("a field is missing", __FILE__, __LINE__);
}

}  // namespace sametick::harness
