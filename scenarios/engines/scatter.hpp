// Where the bodies start: in rows of 20, each a little off its place so that the stacks topple.
#pragma once

#include <cstdint>
#include <random>

struct Place {
  float x, y, z;
};

class Scatter {
 public:
  explicit Scatter(std::uint64_t seed) : generator_(seed) {}

  Place place(int index) {
    const int row = index / 20;
    const int column = index % 20;
    return {static_cast<float>(column) - 9.5F + offset(), static_cast<float>(row) + 0.8F, offset()};
  }

 private:
  float offset() { return static_cast<float>(generator_() % 1000) / 5000 - 0.1F; }

  std::mt19937_64 generator_;
};
