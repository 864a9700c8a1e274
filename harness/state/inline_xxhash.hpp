// xxHash, compiled into the including file with that file's flags, so with the widest vectors that they
// allow.
#pragma once

// GCC 12 warns about its own AVX-512 header, which xxHash uses under -mavx512f, or -march=native on such a
// CPU.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
