#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace sametick {
namespace detail {
struct Image;
}

// Whether bytes hold the local components and fields. Include them in a save file; leave them out for a peer.
enum class LocalValues : std::uint8_t { Omit, Include };

// A world's state between two ticks: all but local singletons, presentation entities and the frame's leftover
// time. Saving into one that was used before, and restoring from one, copy only the pages that differ.
class Snapshot {
 public:
  // Makes an empty snapshot, for World::save to fill. A copy is independent of its original.
  Snapshot();
  Snapshot(const Snapshot& other);
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(const Snapshot& other);
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  // Whether nothing has been saved into it.
  [[nodiscard]] bool empty() const;
  // Returns the last tick before it was saved. This and the next two throw WorldError if it is empty.
  [[nodiscard]] std::uint64_t tick() const;

  // Returns bytes for World::decode. Equal states give equal bytes, on every platform.
  [[nodiscard]] std::vector<std::byte> encode(LocalValues local = LocalValues::Omit) const;
  // Likewise, but with only the pages that differ from `base`, which the receiver must have too. If `base` is
  // empty, it gives the whole snapshot.
  [[nodiscard]] std::vector<std::byte> encode_delta(const Snapshot& base,
                                                    LocalValues local = LocalValues::Omit) const;

 private:
  friend class World;
  std::unique_ptr<detail::Image> image_;
};

}  // namespace sametick
