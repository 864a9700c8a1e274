#include "packing.hpp"

#include <algorithm>
#include <cstring>

namespace sametick::detail {
namespace {

// Calls visit(shape, offset, is_local) for each element or member.
template <class F>
void for_each_marked_part(const Shape& shape, F&& visit) {
  std::size_t index = 0;
  for_each_part(shape, [&](const Shape& part, std::size_t offset) {
    const bool is_marked = shape.form == Form::Struct && shape.members[index++].local;
    visit(part, offset, is_marked || part.local);
  });
}

template <std::size_t Size>
void copy_each(const std::byte* from, std::size_t from_stride, std::size_t count, std::byte* to,
               std::size_t to_stride, std::size_t size) {
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_stride, from + i * from_stride, Size != 0 ? Size : size);
}

// Packs one member of all the values before the next, so that most of the work is plain loops. `to` is
// zeroed.
void pack_strided(const Shape& shape, const std::byte* from, std::size_t from_stride, std::size_t count,
                  std::byte* to, std::size_t to_stride) {
  if (shape.dense) {
    const std::size_t size = shape.size;
    const auto copy = size == 1   ? copy_each<1>
                      : size == 2 ? copy_each<2>
                      : size == 4 ? copy_each<4>
                      : size == 8 ? copy_each<8>
                                  : copy_each<0>;
    copy(from, from_stride, count, to, to_stride, size);
  } else if (shape.form == Form::Array || shape.listing != Listing::Not) {
    const bool is_list = shape.form != Form::Array;
    const Shape& item = is_list ? item_of(shape) : *shape.element;
    for (; count > 0; --count, from += from_stride, to += to_stride) {
      pack_strided(item, from, item.size, is_list ? length_of(shape, from) : shape.count, to,
                   item.packed_size);
      if (is_list)
        std::memcpy(to + shape.members[0].shape->packed_size, from + shape.members[1].offset,
                    shape.members[1].shape->size);
    }
  } else {
    for (const Member& member : std::span(shape.members, shape.count)) {
      pack_strided(*member.shape, from + member.offset, from_stride, count, to, to_stride);
      to += member.shape->packed_size;
    }
  }
}

}  // namespace

void append_bytes(Bytes& to, const void* data, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(data);
  to.insert(to.end(), first, first + size);
}

void pack(const Shape& shape, const void* values, std::size_t count, Bytes& to) {
  if (shape.dense) return append_bytes(to, values, count * shape.size);
  if (count * shape.packed_size == 0) return;
  const std::size_t start = to.size();
  to.resize(start + count * shape.packed_size);
  pack_strided(shape, static_cast<const std::byte*>(values), shape.size, count, to.data() + start,
               shape.packed_size);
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
  for (std::size_t i = 0; i < count && shape.has_rules && valid; ++i) {
    if (shape.form == Form::Boolean) valid = packed[i] <= std::byte{1};
    if (shape.listing != Listing::Not) {
      std::size_t length = 0;
      std::memcpy(&length, packed + shape.members[0].shape->packed_size, shape.members[1].shape->size);
      valid = length <= capacity_of(shape);
    }
    for_each_part(shape, [&](const Shape& part, std::size_t) {
      valid = valid && valid_packed(part, packed, 1);
      packed += part.packed_size;
    });
  }
  return valid;
}

bool has_local_fields(const Shape& shape) {
  const auto is_or_has = [](const Shape& part) { return part.local || has_local_fields(part); };
  if (shape.form == Form::Array) return is_or_has(*shape.element);
  return std::any_of(shape.members, shape.members + shape.count,
                     [&](const Member& member) { return member.local || is_or_has(*member.shape); });
}

void clear_local_fields(const Shape& shape, std::byte* packed) {
  for_each_marked_part(shape, [&](const Shape& part, std::size_t, bool is_local) {
    if (is_local) {
      std::memset(packed, 0, part.packed_size);
    } else {
      clear_local_fields(part, packed);
    }
    packed += part.packed_size;
  });
}

void copy_local_fields(const Shape& shape, const std::byte* from, std::byte* to) {
  for_each_marked_part(shape, [&](const Shape& part, std::size_t offset, bool is_local) {
    if (is_local) {
      std::memcpy(to + offset, from + offset, part.size);
    } else {
      copy_local_fields(part, from + offset, to + offset);
    }
  });
}

bool same_but_for_local_fields(const Shape& shape, const void* a, const void* b, std::size_t count) {
  if (shape.dense && !has_local_fields(shape)) return std::memcmp(a, b, count * shape.size) == 0;
  bool same = true;
  for (std::size_t at = 0; same && at < count * shape.size; at += shape.size) {
    if (shape.listing != Listing::Not) {
      const std::byte* ours = static_cast<const std::byte*>(a) + at;
      const std::byte* theirs = static_cast<const std::byte*>(b) + at;
      const std::size_t length = length_of(shape, ours);
      same = length == length_of(shape, theirs) &&
             (item_of(shape).local || same_but_for_local_fields(item_of(shape), ours, theirs, length));
      continue;
    }
    for_each_marked_part(shape, [&](const Shape& part, std::size_t offset, bool is_local) {
      same =
          same && (is_local || same_but_for_local_fields(part, static_cast<const std::byte*>(a) + at + offset,
                                                         static_cast<const std::byte*>(b) + at + offset, 1));
    });
  }
  return same;
}

void clear_unused_items(const Shape& shape, std::byte* value) {
  if (!shape.has_lists) return;
  if (shape.listing != Listing::Not) {
    const std::size_t used = length_of(shape, value) * item_of(shape).size;
    std::memset(value + used, 0, shape.members[0].shape->size - used);
  }
  for_each_part(shape,
                [&](const Shape& part, std::size_t offset) { clear_unused_items(part, value + offset); });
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
