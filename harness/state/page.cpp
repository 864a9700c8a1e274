#include "state/page.hpp"

#include <algorithm>

namespace sametick::harness {

SlotMask SlotMask::first(std::size_t count) {
  SlotMask mask;
  for (std::uint64_t& word : mask.words) {
    word = count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
    count -= std::min<std::size_t>(count, 64);
  }
  return mask;
}

std::size_t SlotMask::count() const {
  if (full()) return kPageRows;
  // Counts by hand, because baseline x86-64 has no POPCNT, and std::popcount is then a call for each word.
  std::uint64_t in_bytes = 0;
  for (std::uint64_t word : words) {
    word -= word >> 1 & 0x5555'5555'5555'5555;
    word = (word & 0x3333'3333'3333'3333) + (word >> 2 & 0x3333'3333'3333'3333);
    in_bytes += (word + (word >> 4)) & 0x0F0F'0F0F'0F0F'0F0F;
  }
  return in_bytes * 0x0101'0101'0101'0101 >> 56;
}

std::size_t SlotMask::end() const {
  for (std::size_t w = words.size(); w-- > 0;) {
    if (words[w] != 0) return w * 64 + 64 - static_cast<std::size_t>(std::countl_zero(words[w]));
  }
  return 0;
}

RowLayout::RowLayout(const Component& component) {
  for (const Field& field : component.fields) {
    Place place{.offset = row_bytes, .item_bytes = item_bytes(field.type)};
    if (!field.local) {
      place.variable = field.count == 0;
      place.variable_index = variables.size();
      place.bytes = place.variable ? sizeof(std::uint32_t) : place.item_bytes * field.count;
      if (place.variable) variables.push_back(static_cast<std::uint32_t>(places.size()));
      row_bytes += place.bytes;
      ++synced_fields;
    }
    places.push_back(place);
  }
}

bool Page::same_rows_as(const Page& other) const {
  return number == other.number && present == other.present && enabled == other.enabled && ids == other.ids;
}

bool Page::same_content_as(const Page& other) const {
  return same_rows_as(other) && rows == other.rows && items == other.items;
}

void Page::read_row(const RowLayout& layout, std::size_t row, std::vector<std::string_view>& fields) const {
  const char* packed = rows.data() + row * layout.row_bytes;
  std::size_t item = item_starts.empty() ? 0 : item_starts[row];
  fields.resize(layout.places.size());
  for (std::uint32_t f = 0; f < fields.size(); ++f) {
    const RowLayout::Place& place = layout.places[f];
    if (place.variable) {
      fields[f] = {items.data() + item, layout.variable_bytes(packed, f)};
      item += fields[f].size();
    } else {
      fields[f] = {packed + place.offset, place.bytes};
    }
  }
}

RowPlace locate_row(const Pages& pages, std::uint64_t id) {
  const auto after = std::partition_point(pages.begin(), pages.end(),
                                          [&](const auto& page) { return page->id_at(0) <= id; });
  if (after == pages.begin()) return {};
  const Page& page = **(after - 1);
  if (page.ids.empty()) {
    const std::size_t slot = id % kPageRows;
    if (id / kPageRows != page.number || !page.present.has(slot)) return {};
    return {&page, slot, page.present.count_below(slot)};
  }
  const auto found = std::lower_bound(page.ids.begin(), page.ids.end(), id);
  if (found == page.ids.end() || *found != id) return {};
  const auto row = static_cast<std::size_t>(found - page.ids.begin());
  return {&page, row, row};
}

}  // namespace sametick::harness
