#include "state/staged_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"

namespace sametick::harness {

StagedRows::StagedRows(const Component& component, const RowLayout& layout, bool dense_ids)
    : component_(component),
      layout_(layout),
      dense_ids_(dense_ids),
      slots_(layout.places.size() + 1),
      own_cursors_(slots_, kStoppedCursor) {
  for (RowCursor& cursor : own_cursors_) cursors_.push_back(&cursor);
}

void StagedRows::stop_cursors() {
  whole_rows_ = kStoppedCursor;
  if (mode_ != Mode::kFieldsInStep) return;
  for (RowCursor* cursor : cursors_) *cursor = kStoppedCursor;
}

void StagedRows::clear() {
  stop_cursors();
  if (mode_ == Mode::kMarked) std::fill_n(marks_.begin(), count_ * slots_, kMissing);
  mode_ = Mode::kEmpty;
  count_ = last_marked_ = fields_marked_ = 0;
  any_disabled_ = false;
  items_.clear();
}

RowCursor StagedRows::cursor_at(std::uint32_t slot, std::size_t row) {
  if (is_local(slot)) return {&ids_[row], discarded_, 0};
  const std::size_t offset = slot == row_slot() ? 0 : layout_.places[slot].offset;
  return {&ids_[row], rows_.data() + row * layout_.row_bytes + offset, layout_.row_bytes};
}

std::size_t StagedRows::rows_reached() const {
  if (mode_ == Mode::kWholeRowsInStep) return row_of(whole_rows_);
  if (mode_ != Mode::kFieldsInStep) return count_;
  std::size_t rows = 0;
  for (const RowCursor* cursor : cursors_) rows = std::max(rows, row_of(*cursor));
  return rows;
}

bool StagedRows::step(RowCursor& cursor, std::uint64_t id) {
  const std::size_t row = row_of(cursor);
  if (row == known_ || ids_[row] != id) {
    if (row < known_ && row < rows_reached()) return false;
    count_ = row;
    if (known_ > count_) forget_later_ids();
    if (find_row(id)) return false;
    add_row(id);
  }
  advance_cursor(cursor);
  return true;
}

void StagedRows::start_marking() {
  if (mode_ == Mode::kMarked) return;
  count_ = rows_reached();
  for (std::uint32_t slot = 0; slot < slots_; ++slot) {
    const bool is_field = slot < row_slot();
    const std::size_t rows = mode_ == Mode::kFieldsInStep ? row_of(*cursors_[slot]) : is_field ? count_ : 0;
    for (std::size_t row = 0; row < rows; ++row) marks_[row * slots_ + slot] = kGiven;
    if (is_field && !is_local(slot)) fields_marked_ += rows;
  }
  stop_cursors();
  mode_ = Mode::kMarked;
}

std::size_t StagedRows::claim(std::uint32_t slot, std::uint64_t id) {
  if (mode_ == Mode::kEmpty) {
    if (room_ == 0) grow();
    mode_ = Mode::kFieldsInStep;
    for (std::uint32_t each = 0; each < slots_; ++each) *cursors_[each] = cursor_at(each, 0);
  }
  if (mode_ == Mode::kFieldsInStep && step(*cursors_[slot], id)) return row_of(*cursors_[slot]) - 1;
  if (mode_ != Mode::kMarked) start_marking();
  const std::size_t row = last_marked_ = row_for(id);
  if (is_local(slot)) return row;
  if (std::exchange(marks_[row * slots_ + slot], kGiven) != kMissing) refuse_duplicate(id);
  if (slot < row_slot()) ++fields_marked_;
  return row;
}

std::size_t StagedRows::row_for(std::uint64_t id) {
  if (last_marked_ < count_ && ids_[last_marked_] == id) return last_marked_;
  if (count_ < known_ && ids_[count_] == id) return count_++;
  if (last_marked_ + 1 < count_ && ids_[last_marked_ + 1] == id) return last_marked_ + 1;
  if (const std::optional<std::size_t> row = find_row(id)) return *row;
  add_row(id);
  return count_ - 1;
}

std::size_t& StagedRows::index_cell(std::uint64_t id) {
  const std::size_t mask = index_.size() - 1;
  // The upper bits of the product depend on every bit of the id.
  auto cell = static_cast<std::size_t>((id ^ id >> 32) * 0x9E37'79B9'7F4A'7C15 >>
                                       std::countl_zero(std::uint64_t{mask}));
  while (index_[cell] != 0 && ids_[index_[cell] - 1] != id) cell = (cell + 1) & mask;
  return index_[cell];
}

void StagedRows::update_index() {
  if (indexed_ == 0 || index_.size() < 2 * known_) {
    index_.assign(std::bit_ceil(2 * known_ + 16), 0);
    indexed_ = 0;
  }
  for (; indexed_ < known_; ++indexed_) index_cell(ids_[indexed_]) = indexed_ + 1;
}

std::optional<std::size_t> StagedRows::find_row(std::uint64_t id) {
  if (count_ == 0 || id > id_max_) return std::nullopt;
  update_index();
  const std::size_t found = index_cell(id);
  return found != 0 && found <= count_ ? std::optional(found - 1) : std::nullopt;
}

void StagedRows::forget_later_ids() {
  known_ = count_;
  ids_[known_] = kEndOfIds;
  order_.clear();
  if (indexed_ > known_) indexed_ = 0;
  id_max_ = known_ == 0 ? 0 : *std::max_element(ids_.data(), &ids_[known_]);
}

void StagedRows::add_row(std::uint64_t id) {
  if ((component_.global && id != 0) || (dense_ids_ && id >= kDenseIdsEnd)) refuse_id(id);
  if (known_ > count_) forget_later_ids();
  if (count_ + 1 >= room_) grow();  // One to spare, for cursors that are past the last row.
  order_.clear();
  id_max_ = std::max(id_max_, id);
  ids_[count_] = id;
  known_ = ++count_;
  ids_[known_] = kEndOfIds;
}

void StagedRows::grow() {
  std::vector<std::size_t> reached;
  for (std::uint32_t slot = 0; mode_ == Mode::kFieldsInStep && slot < slots_; ++slot)
    reached.push_back(row_of(*cursors_[slot]));
  const std::size_t rows = rows_reached();
  const std::size_t room = room_ + room_ / 2 + 2;
  marks_.resize(room * slots_);
  item_starts_.resize(room * layout_.variables.size());
  // Nothing may fail once the cursors' memory has moved.
  std::vector<std::uint64_t> ids = ids_;
  ids.resize(room);
  rows_.resize(room * layout_.row_bytes);
  ids_.swap(ids);
  room_ = room;
  for (std::uint32_t slot = 0; slot < reached.size(); ++slot)
    *cursors_[slot] = cursor_at(slot, reached[slot]);
  if (mode_ == Mode::kWholeRowsInStep) whole_rows_ = cursor_at(row_slot(), rows);
}

char* StagedRows::put_fixed(std::uint32_t field, std::uint64_t id) {
  const std::size_t row = claim(field, id);
  return is_local(field) ? nullptr : &rows_[row * layout_.row_bytes + layout_.places[field].offset];
}

void StagedRows::put_variable(std::uint32_t field, std::uint64_t id, std::string_view items) {
  const std::size_t row = claim(field, id);
  if (is_local(field)) return;
  const RowLayout::Place& place = layout_.places[field];
  const auto count = static_cast<std::uint32_t>(items.size() / place.item_bytes);
  std::memcpy(&rows_[row * layout_.row_bytes + place.offset], &count, sizeof count);
  item_starts_[row * layout_.variables.size() + place.variable_index] = items_.size();
  items_ += items;
}

void StagedRows::put_row(std::uint64_t id, bool enabled) {
  if (!enabled) start_marking();
  const std::size_t row = claim(row_slot(), id);
  if (enabled) return;
  marks_[row * slots_ + row_slot()] = kDisabled;
  any_disabled_ = true;
}

std::optional<char*> StagedRows::put_whole_row(std::uint64_t id) {
  if (mode_ == Mode::kEmpty) {
    if (room_ == 0) grow();
    mode_ = Mode::kWholeRowsInStep;
    whole_rows_ = cursor_at(row_slot(), 0);
  }
  if (mode_ != Mode::kWholeRowsInStep || !step(whole_rows_, id)) return std::nullopt;
  return whole_rows_.place - layout_.row_bytes;
}

void StagedRows::put_table(const TableRows& table) {
  start_marking();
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
  fields_marked_ = count_ * layout_.synced_fields;
}

void StagedRows::finish() {
  count_ = rows_reached();
  for (std::uint32_t field = 0; mode_ == Mode::kFieldsInStep && field < row_slot(); ++field) {
    if (!is_local(field) && row_of(*cursors_[field]) < count_) start_marking();
  }
  if (mode_ == Mode::kMarked && fields_marked_ != count_ * layout_.synced_fields) refuse_partial_row();
  handed_out_ = 0;
  if (known_ > count_) forget_later_ids();
  if (order_.size() == count_) return;
  order_.resize(count_);
  std::iota(order_.begin(), order_.end(), std::size_t{0});
  came_in_order_ = std::is_sorted(ids_.data(), &ids_[count_]);
  if (came_in_order_) return;
  std::sort(order_.begin(), order_.end(), [&](std::size_t a, std::size_t b) { return ids_[a] < ids_[b]; });
}

void StagedRows::copy_row(std::size_t row, std::size_t slot, Page& page, char* into) const {
  page.present.set(slot);
  if (!any_disabled_ || marks_[row * slots_ + row_slot()] != kDisabled) page.enabled.set(slot);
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

void StagedRows::refuse_id(std::uint64_t id) const {
  if (component_.global)
    throw Misuse(fmt::format("`{}` is global, so its id is 0 and not {}", component_.name, id));
  throw Misuse(fmt::format("`{}` is given the id {}, but dense ids are below 2^32", component_.name, id));
}

void StagedRows::refuse_duplicate(std::uint64_t id) const {
  throw Misuse(fmt::format(
      "duplicate id: `{}` is shown twice for entity {}{}", component_.name, id,
      id == SAMETICK_DANGLING_ID ? ", the id of every object that sametick_ids_add was not given" : ""));
}

void StagedRows::refuse_partial_row() const {
  for (std::size_t row = 0; row < count_; ++row) {
    for (std::size_t f = 0; f < layout_.places.size(); ++f) {
      if (layout_.places[f].bytes == 0 || marks_[row * slots_ + f] != kMissing) continue;
      throw Misuse(fmt::format("entity {} has a partial row: `{}` is not shown", ids_[row],
                               field_path(component_, component_.fields[f])));
    }
  }
  assertion_failed("a field is missing", __FILE__, __LINE__);
}

}  // namespace sametick::harness
