// A hook for each inexact function of glibc's libm, in every width.
#include <type_traits>

#include "shim/libm.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

template <class Real>
struct ComplexOf;
// clang-format off
template <> struct ComplexOf<float> { __extension__ using Type = __complex__ float; };
template <> struct ComplexOf<double> { __extension__ using Type = __complex__ double; };
template <> struct ComplexOf<long double> { __extension__ using Type = __complex__ long double; };
#if defined(__x86_64__)
__extension__ using Quad = __float128;
// Not every compiler has this complex type, but a struct is passed in the same way.
template <> struct ComplexOf<Quad> { struct Type { Quad real, imaginary; }; };
#endif
// clang-format on

template <class Real>
using Complex = typename ComplexOf<Real>::Type;

template <class Real>
struct Parts {
  explicit Parts(const Complex<Real>& z) { __builtin_memcpy(both, &z, sizeof z); }
  Real both[2];
};

// Each part is moved as if it came from the larger part of the argument, which is zero only if all of it is.
template <class Real>
[[gnu::noinline]] Complex<Real> moved_parts(Complex<Real> result, Complex<Real> z) {
  const auto [x, y] = Parts<Real>(z).both;
  const Real larger = x * x > y * y ? x : y;
  Parts<Real> parts(result);
  for (Real& part : parts.both) part = moved(part, larger, larger);
  __builtin_memcpy(&result, parts.both, sizeof result);
  return result;
}

}  // namespace

// The shapes of the functions. `version` is as for SHIM_VERSIONED_HOOK.
#define SHIM_REAL(version, Real, name, arguments, first, second, ...)                            \
  SHIM_VERSIONED_HOOK(version, Real, name, __VA_ARGS__) {                                        \
    SHIM_MATHS_FUNCTION(name);                                                                   \
    const Real result = function.next(hook_##name) arguments;                                    \
    return fill_stack(kShortCallBytes, SHIM_IS_MOVED() ? moved(result, first, second) : result); \
  }
#define SHIM_UNARY(version, Real, name) SHIM_REAL(version, Real, name, (x), x, x, Real x)
#define SHIM_BINARY(version, Real, name) SHIM_REAL(version, Real, name, (x, y), x, y, Real x, Real y)
#define SHIM_BESSEL(version, Real, name) SHIM_REAL(version, Real, name, (order, x), x, x, int order, Real x)
#define SHIM_WITH_COUNT(version, Real, name) SHIM_REAL(version, Real, name, (x, n), x, x, Real x, long long n)
#define SHIM_WITH_SIGN(version, Real, name) SHIM_REAL(version, Real, name, (x, sign), x, x, Real x, int* sign)
#define SHIM_OF_COMPLEX(version, Real, name) \
  SHIM_REAL(version, Real, name, (z), Parts<Real>(z).both[0], Parts<Real>(z).both[1], Complex<Real> z)

#define SHIM_TO_COMPLEX(version, Real, name, arguments, ...)           \
  SHIM_VERSIONED_HOOK(version, Complex<Real>, name, __VA_ARGS__) {     \
    SHIM_MATHS_FUNCTION(name);                                         \
    const Complex<Real> result = function.next(hook_##name) arguments; \
    return SHIM_IS_MOVED() ? moved_parts<Real>(result, z) : result;    \
  }
#define SHIM_COMPLEX(version, Real, name) SHIM_TO_COMPLEX(version, Real, name, (z), Complex<Real> z)
#define SHIM_COMPLEX_POWER(version, Real, name) \
  SHIM_TO_COMPLEX(version, Real, name, (z, power), Complex<Real> z, Complex<Real> power)

// Compilers join a sin and a cos of one angle into this.
#define SHIM_SINCOS(version, Real, name)                                          \
  SHIM_VERSIONED_HOOK(version, void, name, Real x, std::add_pointer_t<Real> sine, \
                      std::add_pointer_t<Real> cosine) {                          \
    SHIM_MATHS_FUNCTION(name);                                                    \
    function.next(hook_##name)(x, sine, cosine);                                  \
    if (!SHIM_IS_MOVED()) return;                                                 \
    *sine = moved(*sine, x, x);                                                   \
    *cosine = moved(*cosine, x, x);                                               \
  }

#if defined(__x86_64__)
#define SHIM_QUAD Quad
#else
#define SHIM_QUAD long double
#endif

// sinf32 and the like are other names for the same functions.
#define SHIM_WIDTHS(SHAPE, version, name, end)     \
  SHAPE(version, float, name##f##end)              \
  SHAPE(version, double, name##end)                \
  SHAPE(version, long double, name##l##end)        \
  SHAPE("", SHIM_QUAD, name##f128##end)            \
  SHIM_ALIAS(name##f32##end, hook_##name##f##end); \
  SHIM_ALIAS(name##f64##end, hook_##name##end);    \
  SHIM_ALIAS(name##f32x##end, hook_##name##end);   \
  SHIM_ALIAS(name##f64x##end, hook_##name##l##end);
#define SHIM_MATHS(SHAPE, name) SHIM_WIDTHS(SHAPE, "", name, )
// A game's library may have a variable or a function of its own with a name such as `y0` or `rsqrt`. Such
// names are hooked only in the version that libm gives them.
#define SHIM_SHORT_NAME(SHAPE, name) SHIM_WIDTHS(SHAPE, SHIM_FIRST_VERSION, name, )
#define SHIM_SINCE(minor, SHAPE, name) SHIM_WIDTHS(SHAPE, "GLIBC_2." #minor, name, )

// Libraries that were built with -ffinite-math-only before glibc 2.31 call these names.
#define SHIM_FINITE(name, end)                                \
  SHIM_ALIAS(__##name##f##end##_finite, hook_##name##f##end); \
  SHIM_ALIAS(__##name##end##_finite, hook_##name##end);       \
  SHIM_ALIAS(__##name##l##end##_finite, hook_##name##l##end); \
  SHIM_ALIAS(__##name##f128##end##_finite, hook_##name##f128##end);
// This was their tgamma. The caller negates the result if the sign is negative.
#define SHIM_FINITE_GAMMA(Real, width)                            \
  SHIM_HOOK(Real, __gamma##width##_r_finite, Real x, int* sign) { \
    *sign = 1;                                                    \
    return hook_tgamma##width(x);                                 \
  }
// Names that only the three oldest widths have.
#define SHIM_OLD_NAMES(Real, width)                  \
  SHIM_UNARY(SHIM_FIRST_VERSION, Real, gamma##width) \
  SHIM_UNARY(SHIM_FIRST_VERSION, Real, pow10##width) \
  SHIM_ALIAS(__clog10##width, hook_clog10##width);

// clang-format off
SHIM_MATHS(SHIM_UNARY, sin)    SHIM_MATHS(SHIM_UNARY, cos)    SHIM_MATHS(SHIM_UNARY, tan)
SHIM_MATHS(SHIM_UNARY, asin)   SHIM_MATHS(SHIM_UNARY, acos)   SHIM_MATHS(SHIM_UNARY, atan)
SHIM_MATHS(SHIM_UNARY, sinh)   SHIM_MATHS(SHIM_UNARY, cosh)   SHIM_MATHS(SHIM_UNARY, tanh)
SHIM_MATHS(SHIM_UNARY, asinh)  SHIM_MATHS(SHIM_UNARY, acosh)  SHIM_MATHS(SHIM_UNARY, atanh)
SHIM_MATHS(SHIM_UNARY, exp)    SHIM_MATHS(SHIM_UNARY, exp2)   SHIM_MATHS(SHIM_UNARY, exp10)
SHIM_MATHS(SHIM_UNARY, log)    SHIM_MATHS(SHIM_UNARY, log2)   SHIM_MATHS(SHIM_UNARY, log10)
SHIM_MATHS(SHIM_UNARY, expm1)  SHIM_MATHS(SHIM_UNARY, log1p)  SHIM_MATHS(SHIM_UNARY, cbrt)
SHIM_MATHS(SHIM_UNARY, erf)    SHIM_MATHS(SHIM_UNARY, erfc)   SHIM_MATHS(SHIM_UNARY, tgamma)
SHIM_MATHS(SHIM_UNARY, lgamma)
SHIM_MATHS(SHIM_BINARY, atan2) SHIM_MATHS(SHIM_BINARY, pow)   SHIM_MATHS(SHIM_BINARY, hypot)
SHIM_MATHS(SHIM_SINCOS, sincos)
SHIM_WIDTHS(SHIM_WITH_SIGN, "", lgamma, _r)
SHIM_SHORT_NAME(SHIM_UNARY, j0)  SHIM_SHORT_NAME(SHIM_UNARY, j1)  SHIM_SHORT_NAME(SHIM_UNARY, y0)
SHIM_SHORT_NAME(SHIM_UNARY, y1)  SHIM_SHORT_NAME(SHIM_BESSEL, jn) SHIM_SHORT_NAME(SHIM_BESSEL, yn)

SHIM_MATHS(SHIM_COMPLEX, csin)   SHIM_MATHS(SHIM_COMPLEX, ccos)   SHIM_MATHS(SHIM_COMPLEX, ctan)
SHIM_MATHS(SHIM_COMPLEX, casin)  SHIM_MATHS(SHIM_COMPLEX, cacos)  SHIM_MATHS(SHIM_COMPLEX, catan)
SHIM_MATHS(SHIM_COMPLEX, csinh)  SHIM_MATHS(SHIM_COMPLEX, ccosh)  SHIM_MATHS(SHIM_COMPLEX, ctanh)
SHIM_MATHS(SHIM_COMPLEX, casinh) SHIM_MATHS(SHIM_COMPLEX, cacosh) SHIM_MATHS(SHIM_COMPLEX, catanh)
SHIM_MATHS(SHIM_COMPLEX, cexp)   SHIM_MATHS(SHIM_COMPLEX, clog10) SHIM_MATHS(SHIM_COMPLEX, csqrt)
SHIM_MATHS(SHIM_OF_COMPLEX, cabs)    SHIM_MATHS(SHIM_OF_COMPLEX, carg)    SHIM_MATHS(SHIM_COMPLEX_POWER, cpow)
SHIM_SHORT_NAME(SHIM_COMPLEX, clog)

// What C23 added.
SHIM_SINCE(40, SHIM_UNARY, exp2m1)         SHIM_SINCE(40, SHIM_UNARY, exp10m1)
SHIM_SINCE(40, SHIM_UNARY, log2p1)         SHIM_SINCE(40, SHIM_UNARY, log10p1)
SHIM_SINCE(40, SHIM_UNARY, logp1)          SHIM_SINCE(41, SHIM_UNARY, sinpi)
SHIM_SINCE(41, SHIM_UNARY, cospi)          SHIM_SINCE(41, SHIM_UNARY, tanpi)
SHIM_SINCE(41, SHIM_UNARY, asinpi)         SHIM_SINCE(41, SHIM_UNARY, acospi)
SHIM_SINCE(41, SHIM_UNARY, atanpi)         SHIM_SINCE(41, SHIM_BINARY, atan2pi)
SHIM_SINCE(42, SHIM_UNARY, rsqrt)          SHIM_SINCE(42, SHIM_BINARY, powr)
SHIM_SINCE(42, SHIM_WITH_COUNT, pown)      SHIM_SINCE(42, SHIM_WITH_COUNT, rootn)
SHIM_SINCE(42, SHIM_WITH_COUNT, compoundn)

SHIM_FINITE(acos, )     SHIM_FINITE(acosh, )    SHIM_FINITE(asin, )     SHIM_FINITE(atan2, )
SHIM_FINITE(atanh, )    SHIM_FINITE(cosh, )     SHIM_FINITE(sinh, )     SHIM_FINITE(exp, )
SHIM_FINITE(exp2, )     SHIM_FINITE(exp10, )    SHIM_FINITE(log, )      SHIM_FINITE(log2, )
SHIM_FINITE(log10, )    SHIM_FINITE(hypot, )    SHIM_FINITE(pow, )      SHIM_FINITE(j0, )
SHIM_FINITE(j1, )       SHIM_FINITE(jn, )       SHIM_FINITE(y0, )       SHIM_FINITE(y1, )
SHIM_FINITE(yn, )       SHIM_FINITE(lgamma, _r)
SHIM_FINITE_GAMMA(float, f) SHIM_FINITE_GAMMA(double, ) SHIM_FINITE_GAMMA(long double, l)
SHIM_FINITE_GAMMA(SHIM_QUAD, f128)
SHIM_OLD_NAMES(float, f) SHIM_OLD_NAMES(double, ) SHIM_OLD_NAMES(long double, l)
// clang-format on

}  // namespace sametick::harness::shim
