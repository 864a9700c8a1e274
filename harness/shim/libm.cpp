// Moves the inexact results of the maths library, as another library would. A result moves the same way each
// time, and its negative the opposite way, so functions stay functions and keep their symmetry.
#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

// The size of one ULP of a float, in those of a double.
constexpr int kFloatToDoubleBits = std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;

template <class Real>
bool is_whole(Real value) {
  constexpr auto kLimit = static_cast<Real>(1ULL << std::numeric_limits<Real>::digits);
  return value > -kLimit && value < kLimit && static_cast<Real>(static_cast<std::int64_t>(value)) == value;
}

// Every library gets sin(0), pow(10, 5) and hypot(1.5, 2) right. Such a result has few significant bits, or
// is a whole number made from whole numbers. Nor do they differ on pow(x, 1) or atan2(y, 0).
template <class Real, class... Arguments>
Real moved(Real result, [[maybe_unused]] Arguments... arguments) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits kSign = Bits{1} << (sizeof(Bits) * 8 - 1);
  constexpr Bits kLowBits = (Bits{1} << std::numeric_limits<Real>::digits / 2) - 1;
  constexpr auto kSmallest = std::bit_cast<Bits>(std::numeric_limits<Real>::min() * 2);
  constexpr auto kLargest = std::bit_cast<Bits>(std::numeric_limits<Real>::max() / 2);
  const Bits size = std::bit_cast<Bits>(result) & ~kSign;
  if (size < kSmallest || size > kLargest || (size & kLowBits) == 0) return result;
  if (is_whole(result) && (is_whole(arguments) && ...)) return result;
  if (((arguments == 0 || arguments == result || arguments == -result) || ...)) return result;

  const bool is_coarse = sizeof(Real) == 8 && settings.libm_coarse && process.tick > 0;
  auto step = static_cast<Bits>(static_cast<std::uint64_t>(settings.libm_ulps)
                                << (is_coarse ? kFloatToDoubleBits : 0));
  if (scramble(size) % 2 == 0) step = -step;
  // No sine goes beyond 1, and no log10(999999) reaches 6.
  const auto whole_part = [](Bits bits) {
    return static_cast<std::int32_t>(std::min<Real>(std::bit_cast<Real>(bits), 64));
  };
  if (whole_part(size) != whole_part(size + step)) step = -step;
  return std::bit_cast<Real>(static_cast<Bits>((std::bit_cast<Bits>(result) & kSign) | (size + step)));
}

// Moves as far as the nearest double would.
template <class... Arguments>
long double moved(long double result, Arguments... arguments) {
  const auto near = static_cast<double>(result);
  const double other = moved(near, static_cast<double>(arguments)...);
  return std::bit_cast<std::uint64_t>(other) == std::bit_cast<std::uint64_t>(near) ? result : other;
}

bool is_moved(const char* function, const void* caller) {
  return is_acting() && note_call(Source::kLibm, function, caller) && settings.libm_ulps != 0;
}

}  // namespace

#define SHIM_IS_MOVED(name) is_moved(#name, __builtin_return_address(0))

#define SHIM_UNARY(Real, name)                                                           \
  SHIM_HOOK(Real, name, Real x) {                                                        \
    const Real result = SHIM_NEXT(name)(x);                                              \
    return fill_stack(kShortCallBytes, SHIM_IS_MOVED(name) ? moved(result, x) : result); \
  }

#define SHIM_BINARY(Real, name)                                                             \
  SHIM_HOOK(Real, name, Real x, Real y) {                                                   \
    const Real result = SHIM_NEXT(name)(x, y);                                              \
    return fill_stack(kShortCallBytes, SHIM_IS_MOVED(name) ? moved(result, x, y) : result); \
  }

// Compilers join a sin and a cos of one angle into this.
#define SHIM_SINCOS(Real, name)                                                                   \
  SHIM_HOOK(void, name, Real x, std::add_pointer_t<Real> sine, std::add_pointer_t<Real> cosine) { \
    SHIM_NEXT(name)(x, sine, cosine);                                                             \
    if (!SHIM_IS_MOVED(name)) return;                                                             \
    *sine = moved(*sine, x);                                                                      \
    *cosine = moved(*cosine, x);                                                                  \
  }

// std::abs, std::arg and std::exp of a std::complex, which some games use as a vector.
__extension__ using floatComplex = __complex__ float;
__extension__ using doubleComplex = __complex__ double;

#define SHIM_OF_COMPLEX(Real, name)                                              \
  SHIM_HOOK(Real, name, Real##Complex z) {                                       \
    const Real result = SHIM_NEXT(name)(z);                                      \
    return SHIM_IS_MOVED(name) ? moved(result, __real__ z, __imag__ z) : result; \
  }

#define SHIM_TO_COMPLEX(Real, name)                 \
  SHIM_HOOK(Real##Complex, name, Real##Complex z) { \
    Real##Complex result = SHIM_NEXT(name)(z);      \
    if (!SHIM_IS_MOVED(name)) return result;        \
    __real__ result = moved(__real__ result);       \
    __imag__ result = moved(__imag__ result);       \
    return result;                                  \
  }

#define SHIM_MATHS(KIND, name) KIND(float, name##f) KIND(double, name) KIND(long double, name##l)

// clang-format off
SHIM_MATHS(SHIM_UNARY, sin)    SHIM_MATHS(SHIM_UNARY, cos)    SHIM_MATHS(SHIM_UNARY, tan)
SHIM_MATHS(SHIM_UNARY, asin)   SHIM_MATHS(SHIM_UNARY, acos)   SHIM_MATHS(SHIM_UNARY, atan)
SHIM_MATHS(SHIM_UNARY, sinh)   SHIM_MATHS(SHIM_UNARY, cosh)   SHIM_MATHS(SHIM_UNARY, tanh)
SHIM_MATHS(SHIM_UNARY, asinh)  SHIM_MATHS(SHIM_UNARY, acosh)  SHIM_MATHS(SHIM_UNARY, atanh)
SHIM_MATHS(SHIM_UNARY, exp)    SHIM_MATHS(SHIM_UNARY, exp2)   SHIM_MATHS(SHIM_UNARY, exp10)
SHIM_MATHS(SHIM_UNARY, log)    SHIM_MATHS(SHIM_UNARY, log2)   SHIM_MATHS(SHIM_UNARY, log10)
SHIM_MATHS(SHIM_UNARY, expm1)  SHIM_MATHS(SHIM_UNARY, log1p)  SHIM_MATHS(SHIM_UNARY, cbrt)
SHIM_MATHS(SHIM_UNARY, erf)    SHIM_MATHS(SHIM_UNARY, erfc)   SHIM_MATHS(SHIM_UNARY, tgamma)
SHIM_MATHS(SHIM_UNARY, lgamma) SHIM_MATHS(SHIM_UNARY, j0)     SHIM_MATHS(SHIM_UNARY, j1)
SHIM_MATHS(SHIM_BINARY, atan2) SHIM_MATHS(SHIM_BINARY, pow)   SHIM_MATHS(SHIM_BINARY, hypot)
SHIM_MATHS(SHIM_SINCOS, sincos)
SHIM_OF_COMPLEX(float, cabsf)  SHIM_OF_COMPLEX(float, cargf)  SHIM_TO_COMPLEX(float, cexpf)
SHIM_OF_COMPLEX(double, cabs)  SHIM_OF_COMPLEX(double, carg)  SHIM_TO_COMPLEX(double, cexp)
// clang-format on

}  // namespace sametick::harness::shim
