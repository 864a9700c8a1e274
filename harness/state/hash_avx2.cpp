#include "state/wide_hashes.hpp"

#ifdef SAMETICK_WIDE_HASHES
#define XXH_INLINE_ALL
#include <xxhash.h>

std::uint64_t sametick::harness::hash_avx2(const void* data, std::size_t size) {
  return XXH3_64bits(data, size);
}
#endif
