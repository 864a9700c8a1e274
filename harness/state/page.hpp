// The one form in which state is hashed, kept and stored: up to 256 packed rows of one component.
// With dense ids, page p holds the ids from 256p on, each in its own slot. With arbitrary ids, it holds the
// next 256 rows in ascending order, in its first slots.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "state/schema.hpp"

namespace sametick::harness {

constexpr std::size_t kPageRows = 256;
constexpr std::uint64_t kDenseIdsEnd = std::uint64_t{1} << 32;

template <class T>
[[nodiscard]] T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// A bit for each slot of a page.
struct SlotMask {
  std::array<std::uint64_t, 4> words{};

  [[nodiscard]] static SlotMask first(std::size_t count);
  [[nodiscard]] bool full() const { return (words[0] & words[1] & words[2] & words[3]) == ~std::uint64_t{0}; }
  [[nodiscard]] bool empty() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }
  [[nodiscard]] bool has(std::size_t slot) const { return (words[slot / 64] >> (slot % 64) & 1) != 0; }
  void set(std::size_t slot) { words[slot / 64] |= std::uint64_t{1} << (slot % 64); }
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t count_below(std::size_t slot) const { return (*this & first(slot)).count(); }
  // One past the last slot that is set.
  [[nodiscard]] std::size_t end() const;

  SlotMask operator&(const SlotMask& other) const {
    return {{words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2],
             words[3] & other.words[3]}};
  }
  SlotMask operator~() const { return {{~words[0], ~words[1], ~words[2], ~words[3]}}; }
  bool operator==(const SlotMask&) const = default;

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t w = 0; w < words.size(); ++w) {
      for (std::uint64_t bits = words[w]; bits != 0; bits &= bits - 1) {
        visit(w * 64 + static_cast<std::size_t>(std::countr_zero(bits)));
      }
    }
  }
};

// Where a component's fields lie in a packed row. A variable field has its 32-bit count of items there.
struct RowLayout {
  struct Place {
    std::size_t offset = 0;
    std::size_t bytes = 0;  // 0 for a local field.
    std::size_t item_bytes = 0;
    bool variable = false;
    std::size_t variable_index = 0;
  };

  explicit RowLayout(const Component& component);
  [[nodiscard]] std::size_t variable_bytes(const char* row, std::uint32_t field) const {
    return load<std::uint32_t>(row + places[field].offset) * places[field].item_bytes;
  }

  std::vector<Place> places;             // One for each field.
  std::vector<std::uint32_t> variables;  // The synced variable fields.
  std::size_t synced_fields = 0;
  std::size_t row_bytes = 0;
};

struct Page {
  std::uint64_t number = 0;
  SlotMask present;
  SlotMask enabled;                      // Within `present`.
  std::vector<std::uint64_t> ids;        // Of each row; empty if ids are dense.
  std::string rows;                      // Of the present slots only.
  std::string items;                     // Of the variable fields, row by row.
  std::vector<std::size_t> item_starts;  // Of each row in `items`; empty without variable fields.
  std::uint64_t digest = 0;              // Known only in a page that a StateView made.

  [[nodiscard]] std::uint64_t id_at(std::size_t slot) const {
    return ids.empty() ? number * kPageRows + slot : ids[slot];
  }
  [[nodiscard]] bool same_rows_as(const Page& other) const;  // Their ids and masks, whatever their values.
  [[nodiscard]] bool same_content_as(const Page& other) const;
  // The items of each field of the row at this position among the present ones.
  void read_row(const RowLayout& layout, std::size_t row, std::vector<std::string_view>& fields) const;
};

using Pages = std::vector<std::shared_ptr<const Page>>;

struct RowPlace {
  const Page* page = nullptr;  // Null: there is no such row.
  std::size_t slot = 0;
  std::size_t row = 0;
};

// `id` is without its generation.
[[nodiscard]] RowPlace locate_row(const Pages& pages, std::uint64_t id);

// Calls visit(a's, b's) for each page number that either has, ascending, with null for one that is missing.
template <class Visit>
void for_each_page_pair(const Pages& a, const Pages& b, Visit visit) {
  static const std::shared_ptr<const Page> none;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (i < a.size() && j < b.size() && a[i] == b[j]) {
      visit(a[i++], b[j++]);  // Reading a shared page's number would cost a cache miss.
      continue;
    }
    const bool from_a = j == b.size() || (i < a.size() && a[i]->number <= b[j]->number);
    const bool from_b = i == a.size() || (j < b.size() && b[j]->number <= a[i]->number);
    visit(from_a ? a[i++] : none, from_b ? b[j++] : none);
  }
}

[[nodiscard]] inline bool same_pages(const Page* a, const Page* b) {
  return a == b || (a != nullptr && b != nullptr && a->same_content_as(*b));
}

}  // namespace sametick::harness
