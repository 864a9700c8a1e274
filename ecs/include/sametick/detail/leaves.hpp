// A struct as the flat list of fields that scenarios and reports name: "position.x", "corners[2].y".
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "sametick/detail/shape.hpp"

namespace sametick::detail {

// Of a List, a Text or a std::optional.
inline const Shape& item_of(const Shape& list) { return *list.members[0].shape->element; }
inline std::size_t capacity_of(const Shape& list) { return list.members[0].shape->count; }
inline std::size_t length_of(const Shape& list, const std::byte* value) {
  std::size_t length = 0;
  std::memcpy(&length, value + list.members[1].offset, list.members[1].shape->size);
  return length < capacity_of(list) ? length : capacity_of(list);
}

// Zeroes the items that the lists in a value do not use, which no correct program can notice.
void clear_unused_items(const Shape& shape, std::byte* value);

// One field. It has `count` items of one scalar type, `stride` bytes apart; or fewer, if it is in a list.
struct Leaf {
  [[nodiscard]] bool is_folded() const { return !extents.empty(); }
  [[nodiscard]] bool is_in(Listing listing) const { return list != nullptr && list->listing == listing; }
  // `value` is the whole struct, here and in `assign`.
  [[nodiscard]] std::size_t count_in(const std::byte* value) const {
    return list != nullptr ? length_of(*list, value + list_offset) : count;
  }
  [[nodiscard]] std::size_t offset_of(std::size_t index) const { return offset + index * stride; }
  // Copies in items that lie side by side, and sets the list's length. Throws WorldError if they do not fit.
  void assign(std::byte* value, const void* items, std::size_t given) const;

  std::string name;
  const Shape* item = nullptr;
  std::size_t offset = 0;
  std::size_t count = 1;
  std::size_t stride = 0;
  bool local = false;
  // The list or folded array whose elements each give one item: "path", for "path.x".
  std::string owner{};
  const Shape* list = nullptr;
  std::size_t list_offset = 0;
  std::vector<std::uint32_t> extents{};  // Of a folded array, outermost first.
  // If the field is the length of a list that is spread, its capacity. Its unused items have fields too.
  std::size_t length_max = 0;
};

enum class Arrays : std::uint8_t {
  Spread,  // Every field has one item, so an array or list has fields for each element.
  Usual,   // An array of scalars is one field. A list has a field for each field of its element.
  Fold,    // So has an array, wherever that gives fewer fields.
};

[[nodiscard]] std::size_t count_leaves(const Shape& shape, Arrays arrays);
[[nodiscard]] std::vector<Leaf> leaves_of(const Shape& shape, Arrays arrays);

}  // namespace sametick::detail
