// Each function is a series in double precision, rounded once to float. It uses only operations that IEEE 754
// defines exactly, so every platform gives the same bits. The series' errors are a tiny part of a float's
// last place.
#include "sametick/ecs/math.hpp"

#include <cmath>
#include <limits>

namespace sametick::math {
namespace {

constexpr double kHalfPi = 1.57079632679489661923;
constexpr double kLn2 = 0.693147180559945309417;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
// The NaN that an invalid operation makes differs by CPU.
constexpr float kNan = std::bit_cast<float>(0x7fc00000U);

constexpr double factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

template <std::size_t N, class F>
constexpr std::array<double, N> series(F term) {
  std::array<double, N> terms{};
  for (std::size_t i = 0; i < N; ++i) terms[i] = term(static_cast<int>(i));
  return terms;
}

constexpr double alternate(int i) { return i % 2 == 0 ? 1 : -1; }
constexpr auto kSinSeries = series<7>([](int i) { return alternate(i) / factorial(2 * i + 1); });
constexpr auto kCosSeries = series<7>([](int i) { return alternate(i) / factorial(2 * i); });
constexpr auto kExpSeries = series<11>([](int i) { return 1 / factorial(i); });
constexpr auto kAtanSeries = series<13>([](int i) { return alternate(i) / (2 * i + 1); });
constexpr auto kAtanhSeries = series<9>([](int i) { return 1.0 / (2 * i + 1); });

template <std::size_t N>
double polynomial(const std::array<double, N>& terms, double x) {
  double sum = terms[N - 1];
  for (std::size_t i = N - 1; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

// The binary digits of 2/pi, after 32 zeroes.
constexpr std::uint32_t kTwoOverPi[] = {0,          0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                        0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};

struct Angle {
  unsigned quadrant;
  double rest;  // Within pi/4 of zero.
};

// Multiplies the significand by just those digits of 2/pi that matter modulo 4, so it is accurate for any
// float.
Angle reduce_angle(float magnitude) {
  if (magnitude <= kHalfPi / 2) return {0, magnitude};
  const auto bits = std::bit_cast<std::uint32_t>(magnitude);
  const std::uint64_t significand = (bits & 0x7fffff) | 0x800000;
  const std::uint32_t first_digit = (bits >> 23) - 120;
  const auto digits = [&](std::uint32_t word) {
    const std::uint32_t* at = kTwoOverPi + first_digit / 32 + word;
    return (std::uint64_t{at[0]} << 32 | at[1]) << first_digit % 32 >> 32;
  };
  const std::uint64_t quarter_turns =
      (significand * digits(0) << 32) + significand * digits(1) + (significand * digits(2) >> 32);
  const std::uint64_t nearest = (quarter_turns + (std::uint64_t{1} << 61)) >> 62;
  const auto rest = static_cast<std::int64_t>(quarter_turns - (nearest << 62));
  return {static_cast<unsigned>(nearest), static_cast<double>(rest) * 0x1p-62 * kHalfPi};
}

float shifted_sine(float magnitude, unsigned quadrants) {
  const auto [quadrant, x] = reduce_angle(magnitude);
  quadrants += quadrant;
  const double value = quadrants % 2 == 0 ? x * polynomial(kSinSeries, x * x) : polynomial(kCosSeries, x * x);
  return static_cast<float>(quadrants % 4 < 2 ? value : -value);
}

float exp_of(double x) {
  if (x < -110) return 0;
  if (x > 90) return kInfinity;
  const int doublings = static_cast<int>(x / kLn2 + (x < 0 ? -0.5 : 0.5));
  const auto scale = std::bit_cast<double>(static_cast<std::uint64_t>(1023 + doublings) << 52);
  const double value = polynomial(kExpSeries, x - doublings * kLn2) * scale;
  return value >= 0x1.ffffffp127 ? kInfinity : static_cast<float>(value);
}

// For a positive, finite x.
double log_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  int doublings = static_cast<int>(bits >> 52) - 1023;
  double near_one = std::bit_cast<double>((bits & 0xfffffffffffff) | std::uint64_t{1023} << 52);
  if (near_one > 1.4142135623730951) {
    near_one /= 2;
    ++doublings;
  }
  const double ratio = (near_one - 1) / (near_one + 1);
  return doublings * kLn2 + 2 * ratio * polynomial(kAtanhSeries, ratio * ratio);
}

// For a slope from 0 to 1.
double atan_of(double slope) {
  const bool steep = slope > 0.41421356237309503;
  const double x = steep ? (slope - 1) / (slope + 1) : slope;
  return (steep ? kHalfPi / 2 : 0) + x * polynomial(kAtanSeries, x * x);
}

}  // namespace

float sin(float x) {
  if (!std::isfinite(x)) return kNan;
  return shifted_sine(std::fabs(x), std::signbit(x) ? 2 : 0);
}

float cos(float x) { return std::isfinite(x) ? shifted_sine(std::fabs(x), 1) : kNan; }

float atan2(float y, float x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  const double across = std::fabs(x);
  const double up = std::fabs(y);
  double angle = 0;
  if (up == across) {
    angle = up == 0 ? 0 : kHalfPi / 2;
  } else {
    angle = up < across ? atan_of(up / across) : kHalfPi - atan_of(across / up);
  }
  return std::copysign(static_cast<float>(std::signbit(x) ? 2 * kHalfPi - angle : angle), y);
}

float exp(float x) { return std::isnan(x) ? kNan : exp_of(x); }

float log(float x) {
  if (!(x >= 0)) return kNan;
  if (x == 0) return -kInfinity;
  return x == kInfinity ? x : static_cast<float>(log_of(x));
}

float pow(float base, float exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNan;
  const float size = std::fabs(base);
  const bool huge = std::fabs(exponent) >= 0x1p24F;
  const auto truncated = huge ? 0 : static_cast<std::int32_t>(exponent);
  const bool whole = huge || static_cast<float>(truncated) == exponent;
  const float sign = std::signbit(base) && whole && truncated % 2 != 0 ? -1.0F : 1.0F;
  if (size == 0 || size == kInfinity) return sign * ((size == 0) == (exponent > 0) ? 0 : kInfinity);
  if (base < 0 && !whole) return kNan;
  return size == 1 ? sign : sign * exp_of(exponent * log_of(size));
}

float sqrt(float x) { return x >= 0 ? std::sqrt(x) : kNan; }

}  // namespace sametick::math
