#include "sametick/ecs/random.hpp"

#include <cmath>

#include "fail.hpp"
#include "scheduler.hpp"

namespace sametick {

// SplitMix64.
std::uint64_t RandomStream::bits() {
  if (counted_as_ != nullptr) {
    if (const detail::Scope* scope = detail::Scope::innermost()) scope->lane->count_draws(counted_as_, 1);
  }
  return detail::mix(state_ += 0x9e3779b97f4a7c15);
}

std::uint64_t RandomStream::below(std::uint64_t bound) {
  if (bound == 0) detail::fail({"no random number is below 0"});
  // Leaving out the lowest 2^64 mod bound values makes every result equally likely.
  const std::uint64_t left_out = (0 - bound) % bound;
  std::uint64_t drawn = bits();
  while (drawn < left_out) drawn = bits();
  return drawn % bound;
}

std::int32_t RandomStream::between(std::int32_t low, std::int32_t high) {
  if (low > high)
    detail::fail({"no random number is between ", std::to_string(low), " and ", std::to_string(high)});
  const auto count = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
  return static_cast<std::int32_t>(low + static_cast<std::int64_t>(below(count)));
}

float RandomStream::uniform(float low, float high) {
  const double unit = static_cast<double>(bits() >> 40) * 0x1p-24;
  const auto value = static_cast<float>(low + (static_cast<double>(high) - low) * unit);
  // Rounding may have reached the end that is left out.
  return value == high ? std::nextafter(high, low) : value;
}

// Box-Muller.
float RandomStream::normal(float mean, float deviation) {
  const float radius = math::sqrt(-2 * math::log(1 - uniform()));
  return mean + deviation * radius * math::cos(2 * math::kPi * uniform());
}

Random detail::current_random(const Storage& storage) {
  const Scheduler& scheduler = *storage.scheduler;
  Random random(scheduler.clock.state().seed, scheduler.clock.state().tick);
  random.counted_ = scheduler.observation.watching;
  return random;
}

}  // namespace sametick
