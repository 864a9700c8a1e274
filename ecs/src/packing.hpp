// Values as bytes that mean the same everywhere: the fields in described order, with no padding.
#pragma once

#include "node.hpp"

namespace sametick::detail {

void append_bytes(Bytes& to, const void* data, std::size_t size);
void pack(const Shape& shape, const void* values, std::size_t count, Bytes& to);
void unpack(const Shape& shape, const std::byte* packed, std::size_t count, void* values);
// Any bits make a number, but a bool must be 0 or 1.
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

}  // namespace sametick::detail
