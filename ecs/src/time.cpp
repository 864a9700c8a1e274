#include "sametick/ecs/time.hpp"

#include <cmath>

#include "fail.hpp"
#include "own_types.hpp"

namespace sametick {
namespace {

constexpr auto kUnitsPerSecond = static_cast<double>(Duration::period::den);

Duration rounded_duration(double units) {
  if (!(std::abs(units) <= static_cast<double>(detail::kTimeMax)))
    detail::fail({"a duration must be a number, and at most 200 years"});
  return Duration(std::llround(units));
}

}  // namespace

Duration detail::checked_step(Duration step) {
  if (step <= Duration::zero() || step.count() > kTimeMax)
    fail({"a step must be longer than no time, and at most 200 years"});
  return step;
}

Duration seconds(double count) { return rounded_duration(count * kUnitsPerSecond); }
Duration hertz(double rate) { return rounded_duration(kUnitsPerSecond / rate); }

Rate Rate::fixed(Duration step, CatchUp catch_up) {
  return Rate(
      {.mode = detail::Pacing::Mode::Fixed, .step = detail::checked_step(step), .catch_up = catch_up});
}
Rate Rate::one_step(Duration step) {
  return Rate({.mode = detail::Pacing::Mode::OneStep, .step = detail::checked_step(step)});
}
Rate Rate::variable(Duration interval) {
  return Rate({.mode = detail::Pacing::Mode::Variable, .step = detail::checked_step(interval)});
}

Rate Rate::every(std::uint32_t runs) {
  if (runs == 0) detail::fail({"Rate::every needs a count of at least 1"});
  return Rate({.mode = detail::Pacing::Mode::Every, .runs = runs});
}

Rate Rate::custom(detail::Pacing::Custom next_step) {
  if (!next_step) detail::fail({"Rate::custom needs a function"});
  return Rate({.mode = detail::Pacing::Mode::Custom, .next_step = std::move(next_step)});
}

}  // namespace sametick
