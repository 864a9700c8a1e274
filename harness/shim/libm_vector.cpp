// glibc's libmvec, which compilers call from loops that they vectorise under -ffast-math or `omp simd`.
#if defined(__x86_64__)

#include <cstring>

#include "shim/libm.hpp"

namespace sametick::harness::shim {
namespace {

template <class Real>
[[gnu::noinline]] void move_lanes(void* results, const void* xs, const void* ys, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += sizeof(Real)) {
    Real lane[3];
    std::memcpy(&lane[0], static_cast<char*>(results) + at, sizeof(Real));
    std::memcpy(&lane[1], static_cast<const char*>(xs) + at, sizeof(Real));
    std::memcpy(&lane[2], static_cast<const char*>(ys) + at, sizeof(Real));
    lane[0] = moved(lane[0], lane[1], lane[2]);
    std::memcpy(static_cast<char*>(results) + at, &lane[0], sizeof(Real));
  }
}

using float4 [[gnu::vector_size(16)]] = float;
using float8 [[gnu::vector_size(32)]] = float;
using float16 [[gnu::vector_size(64)]] = float;
using double2 [[gnu::vector_size(16)]] = double;
using double4 [[gnu::vector_size(32)]] = double;
using double8 [[gnu::vector_size(64)]] = double;

}  // namespace

// The library hands hard lanes to the scalar function, whose hook must not move them a second time.
#define SHIM_VECTOR(isa, Real, Vector, name, second, arguments, ...)                                   \
  extern "C"                                                                                           \
      [[gnu::visibility("default"), gnu::target(isa)]] Vector hook_##name(__VA_ARGS__) __asm__(#name); \
  [[gnu::target(isa)]] Vector hook_##name(__VA_ARGS__) {                                               \
    SHIM_MATHS_FUNCTION(name);                                                                         \
    Vector result;                                                                                     \
    {                                                                                                  \
      const Unhooked unhooked;                                                                         \
      result = function.next(hook_##name) arguments;                                                   \
    }                                                                                                  \
    if (SHIM_IS_MOVED()) move_lanes<Real>(&result, &x, &(second), sizeof result);                      \
    return result;                                                                                     \
  }
#define SHIM_VECTOR_OF_ONE(isa, letter, Real, lanes, name) \
  SHIM_VECTOR(isa, Real, Real##lanes, _ZGV##letter##N##lanes##v_##name, x, (x), Real##lanes x)
#define SHIM_VECTOR_OF_TWO(isa, letter, Real, lanes, name)                                         \
  SHIM_VECTOR(isa, Real, Real##lanes, _ZGV##letter##N##lanes##vv_##name, y, (x, y), Real##lanes x, \
              Real##lanes y)

// clang-format off
#define SHIM_VECTORS(SHAPE, name)                                            \
  SHAPE("sse2", b, float, 4, name##f)     SHAPE("sse2", b, double, 2, name)  \
  SHAPE("avx", c, float, 8, name##f)      SHAPE("avx", c, double, 4, name)   \
  SHAPE("avx2", d, float, 8, name##f)     SHAPE("avx2", d, double, 4, name)  \
  SHAPE("avx512f", e, float, 16, name##f) SHAPE("avx512f", e, double, 8, name)

SHIM_VECTORS(SHIM_VECTOR_OF_ONE, sin)   SHIM_VECTORS(SHIM_VECTOR_OF_ONE, cos)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, tan)   SHIM_VECTORS(SHIM_VECTOR_OF_ONE, asin)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, acos)  SHIM_VECTORS(SHIM_VECTOR_OF_ONE, atan)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, sinh)  SHIM_VECTORS(SHIM_VECTOR_OF_ONE, cosh)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, tanh)  SHIM_VECTORS(SHIM_VECTOR_OF_ONE, asinh)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, acosh) SHIM_VECTORS(SHIM_VECTOR_OF_ONE, atanh)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, exp)   SHIM_VECTORS(SHIM_VECTOR_OF_ONE, exp2)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, exp10) SHIM_VECTORS(SHIM_VECTOR_OF_ONE, log)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, log2)  SHIM_VECTORS(SHIM_VECTOR_OF_ONE, log10)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, expm1) SHIM_VECTORS(SHIM_VECTOR_OF_ONE, log1p)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, cbrt)  SHIM_VECTORS(SHIM_VECTOR_OF_ONE, erf)
SHIM_VECTORS(SHIM_VECTOR_OF_ONE, erfc)  SHIM_VECTORS(SHIM_VECTOR_OF_TWO, atan2)
SHIM_VECTORS(SHIM_VECTOR_OF_TWO, pow)   SHIM_VECTORS(SHIM_VECTOR_OF_TWO, hypot)
// clang-format on

}  // namespace sametick::harness::shim

#endif
