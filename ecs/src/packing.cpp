#include "packing.hpp"

#include <cstring>

namespace sametick::detail {

void append_bytes(Bytes& to, const void* data, std::size_t size) {
  if (size == 0) return;
  to.resize(to.size() + size);
  std::memcpy(to.data() + to.size() - size, data, size);
}

void pack(const Shape& shape, const void* values, std::size_t count, Bytes& to) {
  if (shape.dense) return append_bytes(to, values, count * shape.size);
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte* value = static_cast<const std::byte*>(values) + i * shape.size;
    for_each_part(shape, [&](const Shape& part, std::size_t offset) { pack(part, value + offset, 1, to); });
  }
}

void unpack(const Shape& shape, const std::byte* packed, std::size_t count, void* values) {
  if (shape.dense) {
    if (count != 0) std::memcpy(values, packed, count * shape.size);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::byte* value = static_cast<std::byte*>(values) + i * shape.size;
    for_each_part(shape, [&](const Shape& part, std::size_t offset) {
      unpack(part, packed, 1, value + offset);
      packed += part.packed_size;
    });
  }
}

bool valid_packed(const Shape& shape, const std::byte* packed, std::size_t count) {
  bool valid = true;
  for (std::size_t i = 0; i < count && shape.has_bools && valid; ++i) {
    if (shape.form == Form::Bool) valid = packed[i] <= std::byte{1};
    for_each_part(shape, [&](const Shape& part, std::size_t) {
      valid = valid && valid_packed(part, packed, 1);
      packed += part.packed_size;
    });
  }
  return valid;
}

void clear_local_fields(const Shape& shape, std::byte* packed) {
  const bool array = shape.form == Form::Array;
  for (std::size_t i = 0; i < shape.count; ++i) {
    const Shape& part = array ? *shape.element : *shape.members[i].shape;
    if (part.local || (!array && shape.members[i].local)) {
      std::memset(packed, 0, part.packed_size);
    } else {
      clear_local_fields(part, packed);
    }
    packed += part.packed_size;
  }
}

std::uint64_t layout_hash(const Shape& shape) {
  std::uint64_t hash = mix(shape.count << 8 | static_cast<std::uint64_t>(shape.form));
  if (shape.form == Form::Array) return mix(hash + layout_hash(*shape.element));
  for (const Member& member : std::span(shape.members, shape.count)) {
    hash = mix(mix(hash + hash_name(member.name)) + layout_hash(*member.shape));
  }
  return hash;
}

}  // namespace sametick::detail
