#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace sametick::harness {

static_assert(std::endian::native == std::endian::little, "state is hashed and stored as it lies in memory");

// XXH3-64.
[[nodiscard]] std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);
// XXH3-64 of the two as little-endian words. A run's digest is 0 chained with each tick's digest in turn.
[[nodiscard]] std::uint64_t chain(std::uint64_t so_far, std::uint64_t next);

template <class T>
[[nodiscard]] std::string_view bytes_of(const T* items, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

// Unseeded XXH3-64, built for one vector width.
struct HashKernel {
  const char* name;
  std::uint64_t (*hash)(const void* data, std::size_t size);
};

// The builds of the hash that this CPU can run. hash_bytes uses the last, which is the widest.
[[nodiscard]] std::vector<HashKernel> hash_kernels();

}  // namespace sametick::harness
