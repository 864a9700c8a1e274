#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace sametick {
namespace detail {
struct Image;
}

// A world's state between two ticks: all but local singletons, presentation entities and the frame's leftover
// time. Saving into one that was used before, and restoring from one, copy only the pages that differ.
class Snapshot {
 public:
  Snapshot();
  Snapshot(const Snapshot& other);
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(const Snapshot& other);
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::uint64_t tick() const;

  // For World::decode. Equal states give equal bytes, on every platform. Local components and fields are in
  // the bytes too, so equal digests need not.
  [[nodiscard]] std::vector<std::byte> encode() const;
  // Only the pages that differ from `base`, which the receiver must have.
  [[nodiscard]] std::vector<std::byte> encode_delta(const Snapshot& base) const;

 private:
  friend class World;
  std::unique_ptr<detail::Image> image_;
};

}  // namespace sametick
