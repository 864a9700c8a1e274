#include "shim/libm.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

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
Real move_result(Real result, Arguments... arguments) {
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

}  // namespace

[[gnu::noinline]] float moved(float result, float x, float y) { return move_result(result, x, y); }
[[gnu::noinline]] double moved(double result, double x, double y) { return move_result(result, x, y); }

[[gnu::noinline]] bool MathsFunction::is_moved(const void* caller) const {
  return is_systems_ && is_acting() && note_call(Source::kLibm, name_, caller) && settings.libm_ulps != 0;
}

[[gnu::noinline]] void* MathsFunction::find() {
  void* function = find_next(name_);
  is_systems_ = is_in_library(function, "libm") || is_in_library(function, "libmvec");
  next_.store(function, std::memory_order_release);
  return function;
}

}  // namespace sametick::harness::shim
