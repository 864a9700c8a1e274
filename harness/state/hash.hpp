#pragma once

#include <cstdint>
#include <string_view>

namespace sametick::harness {

// XXH3-64.
[[nodiscard]] std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);
// XXH3-64 of the two as little-endian words. A run's digest is 0 chained with each tick's digest in turn.
[[nodiscard]] std::uint64_t chain(std::uint64_t so_far, std::uint64_t next);

}  // namespace sametick::harness
