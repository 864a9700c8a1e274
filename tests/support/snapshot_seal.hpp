#pragma once

#include <cstring>
#include <sametick/detail/shape.hpp>
#include <vector>

namespace sametick::test {

// Writes the checksum that a faulty sender would have given a snapshot's bytes, over the last 8 of them.
inline void reseal(std::vector<std::byte>& bytes) {
  const std::size_t size = bytes.size() - 8;
  const auto add = [](std::uint64_t& sum, std::uint64_t word) {
    sum = detail::mix(sum + 0x9e3779b97f4a7c15) ^ word;
  };
  std::vector<std::uint64_t> words((size + 7) / 8);
  if (size != 0) std::memcpy(words.data(), bytes.data(), size);
  std::uint64_t sum = size;
  std::size_t next = 0;
  if (size >= 8 && words[0] >> 32 > 2) {  // The version.
    std::uint64_t lanes[8] = {};
    for (; next < size / 64 * 8; ++next) add(lanes[next % 8], words[next]);
    for (const std::uint64_t lane : lanes) add(sum, lane);
  }
  for (; next < words.size(); ++next) add(sum, words[next]);
  sum = detail::mix(sum);
  std::memcpy(&bytes[size], &sum, sizeof sum);
}

}  // namespace sametick::test
