#include "state/wide_hashes.hpp"

#ifdef SAMETICK_WIDE_HASHES
#ifndef __clang__
// GCC 12 warns about its own AVX-512 header.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#define XXH_INLINE_ALL
#include <xxhash.h>

std::uint64_t sametick::harness::hash_avx512(const void* data, std::size_t size) {
  return XXH3_64bits(data, size);
}
#endif
