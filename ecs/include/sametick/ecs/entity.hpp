#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST)
#error "sametick cannot be deterministic under -ffast-math, /fp:fast, or a part such as -freciprocal-math"
#endif

namespace sametick {

// Misuse of a world, or bytes that it cannot load. The message names the system, entity and component.
class WorldError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A handle. Once its entity is destroyed it is stale, and using it is an error. Entity{} is no entity.
struct Entity {
  std::uint32_t index = UINT32_MAX;
  std::uint32_t generation = UINT32_MAX;

  // Returns the handle as one number, with the generation in its upper half. from_id is the inverse.
  [[nodiscard]] constexpr std::uint64_t id() const { return std::uint64_t{generation} << 32 | index; }
  [[nodiscard]] static constexpr Entity from_id(std::uint64_t id) {
    return {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32)};
  }
  // False for Entity{}. It does not say whether the entity is alive: World::alive does.
  constexpr explicit operator bool() const { return index != UINT32_MAX; }
  friend constexpr auto operator<=>(const Entity&, const Entity&) = default;
};

}  // namespace sametick
