// Compares and spells the values of one field, whose type may differ between the two sides.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "state/state_diff.hpp"

namespace sametick::harness {

constexpr std::size_t kTextBytesShown = 120;

struct FieldItems {
  Type type;
  std::string_view bytes;
  [[nodiscard]] std::size_t count() const { return bytes.size() / item_bytes(type); }
  [[nodiscard]] std::uint64_t bits(std::size_t index) const { return item_bits(type, bytes, index); }
};

[[nodiscard]] bool same_item(FieldItems a, FieldItems b, std::size_t index);
[[nodiscard]] Cell item_cell(FieldItems items, std::size_t index);
// None unless both are finite floats of one width.
[[nodiscard]] std::optional<std::uint64_t> item_ulps(FieldItems a, FieldItems b, std::size_t index);

// For text and blobs, and whatever is compared with them. None if the two are equal.
[[nodiscard]] std::optional<std::size_t> first_differing_byte(FieldItems a, FieldItems b);
// Returns all of a short text or blob, and of a long one the part around this byte.
[[nodiscard]] Cell string_cell(FieldItems items, std::size_t around);

}  // namespace sametick::harness
