// The digest, as docs/format.md defines it. Any change to its values needs a new kDigestVersion.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "state/page.hpp"

namespace sametick::harness {

constexpr std::uint32_t kDigestVersion = 1;

// A scratch buffer. It is reused between calls, and never cleared or shrunk.
class Scratch {
 public:
  [[nodiscard]] char* take(std::size_t bytes) {
    if (lines_.size() * sizeof(CacheLine) <= bytes) lines_.resize(bytes / sizeof(CacheLine) + 1);
    return reinterpret_cast<char*>(lines_.data());
  }

 private:
  struct alignas(64) CacheLine {
    char bytes[64];
  };
  std::vector<CacheLine> lines_;
};

// A page with at least this many rows is hashed with its empty slots zeroed. With fewer, packing the rows is
// quicker.
[[nodiscard]] constexpr bool hashed_with_holes(std::size_t rows) { return rows > kPageRows / 2; }

struct PageBytes {
  std::string_view ids;
  std::string_view rows;  // With holes or packed, as hashed_with_holes says.
  std::string_view items;
};

[[nodiscard]] std::uint64_t digest_of_page(std::uint64_t number, const SlotMask& present,
                                           const SlotMask& enabled, const PageBytes& bytes);
// The same for a page of dense ids whose slots are all enabled, and which has no variable field.
[[nodiscard]] std::uint64_t digest_of_full_page(std::uint64_t number, std::string_view rows);
[[nodiscard]] std::uint64_t digest_of_page(const Page& page, const RowLayout& layout, Scratch& scratch);
// The digest of a component's names and types. The component's digest is this, chained with the sum of its
// pages' digests.
[[nodiscard]] std::uint64_t digest_of_layout(const Component& component);

}  // namespace sametick::harness
