#include "state/digest.hpp"

#include <string>

#include "state/hash.hpp"
#include "state/inline_xxhash.hpp"

namespace sametick::harness {
namespace {

// The same result as hash_bytes, but inlined for one fixed size, because it runs for every page.
template <class T>
[[gnu::flatten]] std::uint64_t hash_fixed(const T& value) {
  return XXH3_64bits(&value, sizeof value);
}

constexpr std::uint64_t kHashOfNothing = 0x2D06800538D394C2;

std::uint64_t hash_unless_empty(std::string_view bytes) {
  return bytes.empty() ? kHashOfNothing : hash_bytes(bytes);
}

std::uint64_t hash_masks(const SlotMask& present, const SlotMask& enabled) {
  const SlotMask both[] = {present, enabled};
  return hash_fixed(both);
}

}  // namespace

std::uint64_t digest_of_page(std::uint64_t number, const SlotMask& present, const SlotMask& enabled,
                             const PageBytes& bytes) {
  static const std::uint64_t full_masks = hash_masks(~SlotMask{}, ~SlotMask{});
  const std::uint64_t words[] = {number, enabled.full() ? full_masks : hash_masks(present, enabled),
                                 hash_unless_empty(bytes.ids), hash_unless_empty(bytes.rows),
                                 hash_unless_empty(bytes.items)};
  return hash_fixed(words);
}

std::uint64_t digest_of_full_page(std::uint64_t number, std::string_view rows) {
  static const std::uint64_t full_masks = hash_masks(~SlotMask{}, ~SlotMask{});
  const std::uint64_t words[] = {number, full_masks, kHashOfNothing, hash_bytes(rows), kHashOfNothing};
  return hash_fixed(words);
}

std::uint64_t digest_of_page(const Page& page, const RowLayout& layout, Scratch& scratch) {
  PageBytes bytes{bytes_of(page.ids.data(), page.ids.size()), page.rows, page.items};
  const std::size_t rows = page.present.count();
  const std::size_t slots = page.present.end();
  if (hashed_with_holes(rows) && slots != rows) {
    const std::size_t row_bytes = layout.row_bytes;
    char* spread = scratch.take(slots * row_bytes);
    std::memset(spread, 0, slots * row_bytes);
    const char* next = page.rows.data();
    page.present.for_each([&](std::size_t slot) {
      std::memcpy(spread + slot * row_bytes, next, row_bytes);
      next += row_bytes;
    });
    bytes.rows = {spread, slots * row_bytes};
  }
  return digest_of_page(page.number, page.present, page.enabled, bytes);
}

std::uint64_t digest_of_layout(const Component& component) {
  std::string bytes;
  const auto add_number = [&](std::size_t number) {
    const auto narrow = static_cast<std::uint32_t>(number);
    bytes += bytes_of(&narrow);
  };
  add_number(component.name.size());
  bytes += component.name;
  for (const Field& field : component.fields) {
    if (field.local) continue;
    add_number(field.name.size());
    bytes += field.name;
    add_number(static_cast<std::size_t>(field.type));
    add_number(field.count);
  }
  return hash_bytes(bytes);
}

}  // namespace sametick::harness
