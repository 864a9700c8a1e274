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
  // Returns 64 random bits.
  [[nodiscard]] std::uint64_t bits();
  // Returns a number from 0 to bound - 1, each as likely. Throws WorldError if `bound` is 0.
  [[nodiscard]] std::uint64_t below(std::uint64_t bound);
  // Returns a number from `low` to `high`, both included. Throws WorldError if `low` is above `high`.
  [[nodiscard]] std::int32_t between(std::int32_t low, std::int32_t high);
  // Returns a number from `low` up to, but not including, `high`.
  [[nodiscard]] float uniform(float low = 0, float high = 1);
  // Returns a number from the normal distribution with this mean and standard deviation.
  [[nodiscard]] float normal(float mean = 0, float deviation = 1);
  // Returns true with this probability: never for 0 or less, and always for 1 or more.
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
  // A system asks for a Random as a parameter, which has the world's seed and tick. This is for other code.
  Random(std::uint64_t seed, std::uint64_t tick)
      : base_(detail::mix(detail::mix(seed + 0x9e3779b97f4a7c15) + tick)) {}

  // These two return the named stream of an entity or of any key, at its first draw. With neither, it is the
  // world's.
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
