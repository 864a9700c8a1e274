#include "state/wide_hashes.hpp"

#ifdef SAMETICK_WIDE_HASHES
#include "state/inline_xxhash.hpp"

std::uint64_t sametick::harness::hash_avx512(const void* data, std::size_t size) {
  return XXH3_64bits(data, size);
}
#endif
