#pragma once

#include <cstdint>

#include "state/page.hpp"
#include "state/snapshot.hpp"

namespace sametick::harness {

// Empty for a component that a default-made snapshot lacks.
[[nodiscard]] const Pages& pages_of(const Snapshot& state, std::uint32_t component);

// Turns the ids in a component's pages into those that users see, which hold generations.
class EntityIds {
 public:
  EntityIds(const Schema& schema, const Snapshot& state, std::uint32_t component);
  [[nodiscard]] std::uint64_t with_generation(std::uint64_t id) const;

 private:
  const Pages* generations_ = nullptr;
};

}  // namespace sametick::harness
