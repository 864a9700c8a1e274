// Numbers for random input. Any change to how they are drawn changes users' goldens.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/random.hpp"

namespace sametick::harness {

inline std::int64_t draw_integer(SeededRandom& random, double min, double max) {
  const auto clamped = [](double value) -> std::int64_t {
    if (value >= 0x1p63) return INT64_MAX;
    return value > -0x1p63 ? static_cast<std::int64_t>(value) : INT64_MIN;
  };
  const std::int64_t low = clamped(std::ceil(min));
  const std::int64_t high = std::max(low, clamped(std::floor(max)));
  const std::uint64_t choices = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                   (choices == 0 ? random.next() : random.below(choices)));
}

inline double draw_real(SeededRandom& random, double min, double max) {
  const double share = random.fraction();
  return std::max(min, std::min(max, min * (1 - share) + max * share));
}

}  // namespace sametick::harness
