#pragma once

#include <cstdint>

#include "sametick/detail/shape.hpp"

namespace sametick {

class Random;

namespace detail {
class Storage;
// For the tick that is running.
Random current_random(const Storage& storage);
}  // namespace detail

// A string literal, hashed at compile time.
class StreamName {
 public:
  consteval StreamName(const char* name) : text_(name), key_(detail::hash_name(name)) {}

 private:
  friend class Random;
  const char* text_;
  std::uint64_t key_;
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
  Random(std::uint64_t seed, std::uint64_t tick)
      : base_(detail::mix(detail::mix(seed + 0x9e3779b97f4a7c15) + tick)) {}

  [[nodiscard]] RandomStream stream(StreamName name, Entity entity = {}) const {
    return stream(name, entity.id());
  }
  [[nodiscard]] RandomStream stream(StreamName name, std::uint64_t key) const {
    return {detail::mix(detail::mix(base_ ^ name.key_) + key), counted_ ? name.text_ : nullptr};
  }

 private:
  friend Random detail::current_random(const detail::Storage& storage);

  std::uint64_t base_;
  bool counted_ = false;
};

}  // namespace sametick
