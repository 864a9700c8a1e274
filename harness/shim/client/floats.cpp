#include <cfenv>
#include <limits>

#include "shim/client/parts.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace sametick::harness::shim {
namespace {

#if defined(__x86_64__) || defined(_M_X64)
constexpr std::uint64_t kFlushBits = 0x8040;  // Flush-to-zero and denormals-are-zero, in MXCSR.
std::uint64_t float_register() { return _mm_getcsr(); }
void set_float_register(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushBits = 1U << 24;  // FZ, in FPCR.
std::uint64_t float_register() {
  std::uint64_t bits = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_float_register(std::uint64_t bits) { __asm__ volatile("msr fpcr, %0" : : "r"(bits)); }
#else
constexpr std::uint64_t kFlushBits = 0;
std::uint64_t float_register() { return 0; }
void set_float_register(std::uint64_t) {}
#endif

// Sums whose results tell each mode from the others. They are volatile so that they are done here and now.
struct ModeProbe {
  explicit ModeProbe(const FloatModes& modes) {
    const FloatModes before = FloatModes::current();
    const volatile float one = 1;
    const volatile float smallest_normal = std::numeric_limits<float>::min();
    modes.install();
    above_one = one + 1e-20F;
    below_one = one - 1e-20F;
    subnormal = smallest_normal / 4;
    before.install();
  }
  volatile float above_one = 0;
  volatile float below_one = 0;
  volatile float subnormal = 0;
};

}  // namespace

FloatModes FloatModes::current() { return {std::fegetround(), (float_register() & kFlushBits) != 0}; }

FloatModes FloatModes::disturbed(const Surroundings& surroundings) const {
  FloatModes modes = *this;
  if (surroundings.rounding == Surroundings::Rounding::kUpward) modes.rounding = FE_UPWARD;
  if (surroundings.rounding == Surroundings::Rounding::kDownward) modes.rounding = FE_DOWNWARD;
  if (surroundings.flip_flush_to_zero) modes.flushes = !flushes;
  return modes;
}

void FloatModes::install() const {
  std::fesetround(rounding);
  const std::uint64_t bits = float_register();
  if (((bits & kFlushBits) != 0) != flushes)
    set_float_register(flushes ? bits | kFlushBits : bits & ~kFlushBits);
}

std::string test_float_modes(const Surroundings& surroundings) {
  const FloatModes plain{FE_TONEAREST, false};
  const ModeProbe sums(plain.disturbed(surroundings));
  if ((surroundings.rounding == Surroundings::Rounding::kUpward && sums.above_one == 1) ||
      (surroundings.rounding == Surroundings::Rounding::kDownward && sums.below_one == 1)) {
    return "this processor ignores the rounding mode";
  }
  if (surroundings.flip_flush_to_zero && sums.subnormal != 0) {
    return "flush-to-zero cannot be set on this processor";
  }
  return {};
}

}  // namespace sametick::harness::shim
