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

Duration checked_step(Duration step) {
  if (step <= Duration::zero() || step.count() > detail::kTimeMax)
    detail::fail({"a step must be longer than no time, and at most 200 years"});
  return step;
}

}  // namespace

Duration seconds(double count) { return rounded_duration(count * kUnitsPerSecond); }
Duration hertz(double rate) { return rounded_duration(kUnitsPerSecond / rate); }

Rate Rate::fixed(Duration step, CatchUp catch_up) {
  return {.mode = Mode::Fixed, .step = checked_step(step), .catch_up = catch_up};
}
Rate Rate::one_step(Duration step) { return {.mode = Mode::OneStep, .step = checked_step(step)}; }
Rate Rate::variable(Duration interval) { return {.mode = Mode::Variable, .step = checked_step(interval)}; }

Rate Rate::every(std::uint32_t runs) {
  if (runs == 0) detail::fail({"Rate::every needs a count of at least 1"});
  return {.mode = Mode::Every, .runs = runs};
}

Rate Rate::custom(Custom next_step) {
  if (!next_step) detail::fail({"Rate::custom needs a function"});
  return {.mode = Mode::Custom, .next_step = std::move(next_step)};
}

}  // namespace sametick
