// Values as bytes that mean the same everywhere: the fields in described order, with no padding.
#pragma once

#include "node.hpp"
#include "sametick/detail/leaves.hpp"

namespace sametick::detail {

void append_bytes(Bytes& to, const void* data, std::size_t size);
void pack(const Shape& shape, const void* values, std::size_t count, Bytes& to);
void unpack(const Shape& shape, const std::byte* packed, std::size_t count, void* values);
// Any bits make a number, but a bool must be 0 or 1, and a list no longer than its capacity.
bool valid_packed(const Shape& shape, const std::byte* packed, std::size_t count);
bool has_local_fields(const Shape& shape);
void clear_local_fields(const Shape& shape, std::byte* packed);
// These two take values as they lie in memory.
void copy_local_fields(const Shape& shape, const std::byte* from, std::byte* to);
bool same_but_for_local_fields(const Shape& shape, const void* a, const void* b, std::size_t count);
// Changes with the name, type or order of any field.
std::uint64_t layout_hash(const Shape& shape);

// Calls visit(shape, offset) for each element or member.
template <class F>
void for_each_part(const Shape& shape, F&& visit) {
  for (std::size_t i = 0; i < shape.count; ++i) {
    if (shape.form == Form::Array) {
      visit(*shape.element, i * shape.element->size);
    } else {
      visit(*shape.members[i].shape, shape.members[i].offset);
    }
  }
}

// Calls change(entity) for each Entity in one value, and stores the entity again if that returns true.
template <class F>
void change_entities(const Shape& shape, std::byte* value, bool is_packed, const F& change) {
  if (!shape.has_entities) return;
  if (shape.form == Form::Entity) {
    Entity entity;
    std::memcpy(&entity, value, sizeof entity);
    if (change(entity)) std::memcpy(value, &entity, sizeof entity);
  } else if (shape.listing != Listing::Not && !is_packed) {
    for (std::size_t i = 0; i < length_of(shape, value); ++i)
      change_entities(item_of(shape), value + i * item_of(shape).size, false, change);
  } else {
    std::size_t packed_offset = 0;
    for_each_part(shape, [&](const Shape& part, std::size_t offset) {
      change_entities(part, value + (is_packed ? packed_offset : offset), is_packed, change);
      packed_offset += part.packed_size;
    });
  }
}

}  // namespace sametick::detail
