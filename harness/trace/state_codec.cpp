#include "trace/state_codec.hpp"

#include <algorithm>

#include "state/entity_ids.hpp"
#include "trace/limits.hpp"

namespace sametick::harness {
namespace {

enum PageChange : std::uint8_t { kNoMorePages, kPageRemoved, kNewValues, kNewRows };

// For each row of `page`, the earlier row with the same id, or zeros.
std::string_view earlier_rows(const Page& page, const Page* old, const Pages& old_pages,
                              std::size_t row_bytes, std::string& spare) {
  if (old != nullptr && old->present == page.present && old->ids == page.ids) return old->rows;
  spare.assign(page.present.count() * row_bytes, '\0');
  if (spare.empty() || old_pages.empty()) return spare;
  char* into = spare.data();
  RowPlace place;
  page.present.for_each([&](std::size_t slot) {
    const std::uint64_t id = page.id_at(slot);
    const std::size_t next = place.slot + 1;
    if (place.page != nullptr && next < kPageRows && place.page->present.has(next) &&
        place.page->id_at(next) == id) {
      place = {place.page, next, place.row + 1};
    } else {
      place = locate_row(old_pages, id);
    }
    if (place.page != nullptr) std::memcpy(into, &place.page->rows[place.row * row_bytes], row_bytes);
    into += row_bytes;
  });
  return spare;
}

void xor_into(char* bytes, std::size_t size, std::string_view with) {
  size = std::min(size, with.size());
  std::size_t at = 0;
  for (; at + 8 <= size; at += 8) {
    const std::uint64_t word = load<std::uint64_t>(bytes + at) ^ load<std::uint64_t>(&with[at]);
    std::memcpy(bytes + at, &word, sizeof word);
  }
  for (; at < size; ++at) bytes[at] = static_cast<char>(bytes[at] ^ with[at]);
}

// Swaps the upper half of each 2 * kBits of `a` with the lower half of those of `b`.
template <int kBits, std::uint64_t kLower>
void swap_halves(std::uint64_t& a, std::uint64_t& b) {
  const std::uint64_t moved = ((a >> kBits) ^ b) & kLower;
  a ^= moved << kBits;
  b ^= moved;
}

void transpose_eight(const char* from, std::size_t from_stride, char* to, std::size_t to_stride) {
  std::uint64_t lines[8];
  std::uint64_t any_bits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) any_bits |= lines[i] = load<std::uint64_t>(from + i * from_stride);
  if (any_bits == 0) return;  // Most of a state is as it was.
#pragma GCC unroll 4
  for (const int i : {0, 2, 4, 6}) swap_halves<8, 0x00FF00FF00FF00FF>(lines[i], lines[i + 1]);
#pragma GCC unroll 4
  for (const int i : {0, 1, 4, 5}) swap_halves<16, 0x0000FFFF0000FFFF>(lines[i], lines[i + 2]);
#pragma GCC unroll 4
  for (const int i : {0, 1, 2, 3}) swap_halves<32, 0x00000000FFFFFFFF>(lines[i], lines[i + 4]);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) std::memcpy(to + i * to_stride, &lines[i], 8);
}

// `to` must hold zeros.
void transpose(const char* from, std::size_t height, std::size_t width, char* to) {
  if (height < 8 || width < 8) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) to[x * height + y] = from[y * width + x];
    }
    return;
  }
  for (std::size_t down = 0; down < height; down += 8) {
    for (std::size_t across = 0; across < width; across += 8) {
      // The last squares overlap their neighbours.
      const std::size_t y = std::min(down, height - 8);
      const std::size_t x = std::min(across, width - 8);
      transpose_eight(from + y * width + x, width, to + x * height + y, height);
    }
  }
}

void append_shape(const Page& page, std::string& out) {
  if (page.ids.empty()) {
    append_fixed(out, page.present);
  } else {
    append_varint(out, page.ids.size() - 1);
    std::uint64_t next = 0;
    for (const std::uint64_t id : page.ids) {
      append_varint(out, id - next);
      next = id + 1;
    }
  }
  append_fixed(out, page.present & ~page.enabled);
}

std::vector<RowLayout> layouts_of(const Schema& schema) {
  std::vector<RowLayout> layouts(schema.components.begin(), schema.components.end());
  return layouts;
}

std::size_t memory_of(const Page& page) {
  return sizeof(Page) + 64 + page.rows.size() + page.items.size() +
         8 * (page.ids.size() + page.item_starts.size());
}

}  // namespace

StateEncoder::StateEncoder(const Schema& schema) : layouts_(layouts_of(schema)) {
  for (const Component& component : schema.components) local_.push_back(component.local);
  last_.components.resize(layouts_.size());
}

void StateEncoder::forget() {
  for (Pages& pages : last_.components) pages.clear();
}

void StateEncoder::add(const Snapshot& state, std::string& out) {
  for (std::uint32_t c = 0; c < layouts_.size(); ++c) {
    const Pages& pages = pages_of(state, c);
    if (local_[c] || pages == last_.components[c]) continue;
    bool changed = false;
    std::uint64_t next_number = 0;
    for_each_page_pair(pages, last_.components[c], [&](const auto& page, const auto& old) {
      if (same_pages(page.get(), old.get())) return;
      if (!changed) append_varint(out, c + 1);
      changed = true;
      const PageChange change = !page                             ? kPageRemoved
                                : old && page->same_rows_as(*old) ? kNewValues
                                                                  : kNewRows;
      const std::uint64_t number = (page ? page : old)->number;
      append_fixed(out, change);
      append_varint(out, number - next_number);
      next_number = number + 1;
      if (change == kNewRows) append_shape(*page, out);
      if (page) add_page(c, *page, old.get(), out);
    });
    if (changed) append_fixed(out, kNoMorePages);
    last_.components[c] = pages;
  }
  append_varint(out, 0);
}

void StateEncoder::add_page(std::uint32_t component, const Page& page, const Page* old, std::string& out) {
  const std::size_t row_bytes = layouts_[component].row_bytes;
  spare_ = earlier_rows(page, old, last_.components[component], row_bytes, spare_);
  xor_into(spare_.data(), spare_.size(), page.rows);
  const std::size_t rows_start = out.size();
  out.resize(rows_start + spare_.size());
  transpose(spare_.data(), page.present.count(), row_bytes, out.data() + rows_start);
  const std::size_t items_start = out.size();
  out += page.items;
  if (old != nullptr) xor_into(out.data() + items_start, page.items.size(), old->items);
}

StateDecoder::StateDecoder(const Schema& schema) : schema_(schema), layouts_(layouts_of(schema)) {}

void StateDecoder::forget(Snapshot& state) {
  state.components.assign(layouts_.size(), {});
  live_bytes_ = 0;
}

void StateDecoder::count_copy(const Snapshot& state) {
  for (const Pages& pages : state.components) held_bytes_ += sizeof(Pages) + pages.size() * sizeof pages[0];
  check_limit(live_bytes_ + held_bytes_, kStateMemoryMax, "bytes of state in one tick");
}

void StateDecoder::retire(const std::shared_ptr<const Page>& page) {
  live_bytes_ -= memory_of(*page);
  if (page.use_count() > 1) held_bytes_ += memory_of(*page);
}

void StateDecoder::read(WireReader& in, Snapshot& state) {
  for (std::uint32_t done = 0;;) {
    const std::uint32_t next = in.index(layouts_.size() + 1, "a state has a component that its schema lacks");
    if (next == 0) return;
    const std::uint32_t component = next - 1;
    if (next <= done) malformed("the components of a state are out of order");
    if (schema_.components[component].local) malformed("a state has a local component");
    state.components[component] = read_pages(in, component, state.components[component]);
    check_order(schema_.components[component], state.components[component]);
    done = next;
  }
}

Pages StateDecoder::read_pages(WireReader& in, std::uint32_t component, const Pages& old_pages) {
  Pages pages;
  pages.reserve(old_pages.size());
  auto rest = old_pages.begin();
  std::uint64_t number = 0;
  for (std::uint32_t change; (change = in.index(kNewRows + 1, "a page has an unknown kind of change")) != 0;
       ++number) {
    number += in.index(kDenseIdsEnd / kPageRows - number, "a page's number is too high");
    while (rest != old_pages.end() && (*rest)->number < number) pages.push_back(*rest++);
    const Page* old = rest != old_pages.end() && (*rest)->number == number ? rest->get() : nullptr;
    if (old != nullptr) retire(*rest++);
    if (old == nullptr && change != kNewRows) malformed("a state changes a page that does not exist");
    if (change == kPageRemoved) continue;
    auto page = std::make_shared<Page>();
    page->number = number;
    if (change == kNewRows) {
      read_shape(in, *page);
    } else {
      *page = {number, old->present, old->enabled, old->ids};
    }
    read_values(in, layouts_[component], old_pages, old, *page);
    live_bytes_ += memory_of(*page);
    check_limit(live_bytes_ + held_bytes_, kStateMemoryMax, "bytes of state in one tick");
    pages.push_back(std::move(page));
  }
  pages.insert(pages.end(), rest, old_pages.end());
  return pages;
}

void StateDecoder::read_shape(WireReader& in, Page& page) const {
  if (schema_.dense_ids) {
    page.present = in.fixed<SlotMask>();
    if (page.present.empty()) malformed("a page has no rows");
  } else {
    page.ids.resize(in.index(kPageRows, "a page has more than 256 rows") + 1);
    page.present = SlotMask::first(page.ids.size());
    for (std::size_t row = 0; row < page.ids.size(); ++row) {
      page.ids[row] = (row == 0 ? 0 : page.ids[row - 1] + 1) + in.varint();
      if (row != 0 && page.ids[row] <= page.ids[row - 1]) malformed("the ids of a page are out of order");
    }
  }
  page.enabled = page.present & ~in.fixed<SlotMask>();
}

void StateDecoder::read_values(WireReader& in, const RowLayout& layout, const Pages& old_pages,
                               const Page* old, Page& page) {
  const std::size_t rows = page.present.count();
  const std::string_view planes = in.take(rows * layout.row_bytes);
  page.rows.assign(planes.size(), '\0');
  transpose(planes.data(), layout.row_bytes, rows, page.rows.data());
  xor_into(page.rows.data(), page.rows.size(), earlier_rows(page, old, old_pages, layout.row_bytes, spare_));
  if (layout.variables.empty()) return;
  std::size_t item_bytes = 0;
  page.item_starts.reserve(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    page.item_starts.push_back(item_bytes);
    for (const std::uint32_t field : layout.variables) {
      item_bytes += layout.variable_bytes(&page.rows[row * layout.row_bytes], field);
    }
  }
  page.items = in.take(item_bytes);
  if (old != nullptr) xor_into(page.items.data(), page.items.size(), old->items);
}

void StateDecoder::check_order(const Component& component, const Pages& pages) const {
  if (component.global && !pages.empty() &&
      (pages.size() > 1 || pages[0]->present != SlotMask::first(1) || pages[0]->id_at(0) != 0)) {
    malformed("a global component has an id other than 0");
  }
  for (std::size_t i = 0; !schema_.dense_ids && i < pages.size(); ++i) {
    const bool follows =
        i == 0 || (pages[i - 1]->present.full() && pages[i - 1]->ids.back() < pages[i]->ids[0]);
    if (pages[i]->number != i || !follows) malformed("the pages of a state are out of order");
  }
}

}  // namespace sametick::harness
