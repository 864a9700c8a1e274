#pragma once

#include <cstdint>

#include "sametick/detail/shape.hpp"

namespace sametick {

// A string literal, hashed at compile time.
struct StreamName {
  consteval StreamName(const char* name) : text(name), key(detail::hash_name(name)) {}

  const char* text;
  std::uint64_t key;
};

// A sequence of draws, with distributions that are the same on every platform. Draw in separate statements or
// between braces: compilers evaluate the arguments of one call in different orders.
class RandomStream {
 public:
  [[nodiscard]] std::uint64_t bits();
  [[nodiscard]] std::uint64_t below(std::uint64_t bound);                   // [0, bound)
  [[nodiscard]] std::int32_t between(std::int32_t low, std::int32_t high);  // [low, high]
  [[nodiscard]] float uniform(float low = 0, float high = 1);               // [low, high)
  [[nodiscard]] float normal(float mean = 0, float deviation = 1);
  [[nodiscard]] bool chance(float probability) { return uniform() < probability; }

 private:
  friend class Random;
  RandomStream(std::uint64_t state, const char* counted_as) : state_(state), counted_as_(counted_as) {}

  std::uint64_t state_;
  const char* counted_as_;
};

// Streams are a function of the seed, their name, the tick and an entity or key. So they keep no state, the
// order of systems and threads cannot change them, and asking for the same one twice in a tick gives the same
// draws.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t tick, bool counted = false)
      : base_(detail::mix(detail::mix(seed + 0x9e3779b97f4a7c15) + tick)), counted_(counted) {}

  [[nodiscard]] RandomStream stream(StreamName name, Entity entity = {}) const {
    return stream(name, entity.id());
  }
  [[nodiscard]] RandomStream stream(StreamName name, std::uint64_t key) const {
    return {detail::mix(detail::mix(base_ ^ name.key) + key), counted_ ? name.text : nullptr};
  }

 private:
  std::uint64_t base_;
  bool counted_;
};

}  // namespace sametick
