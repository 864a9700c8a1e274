// Moves the inexact results of the maths library, as another library would. A result moves the same way each
// time, and its negative the opposite way, so functions stay functions and keep their symmetry.
#pragma once

#include <atomic>

#include "shim/state.hpp"

namespace sametick::harness::shim {

// `x` and `y` are the function's arguments. A function of one argument passes it twice.
float moved(float result, float x, float y);
double moved(double result, double x, double y);

// A wider number moves as far as the nearest double would.
template <class Wide>
Wide moved(Wide result, Wide x, Wide y) {
  const auto near = static_cast<double>(result);
  const double other = moved(near, static_cast<double>(x), static_cast<double>(y));
  return other < near || other > near ? other : result;
}

// The function that a hook hides. If that is the game's own, in a library of its own, it is the same on every
// machine, and so is neither counted nor moved.
class MathsFunction {
 public:
  constexpr explicit MathsFunction(const char* name) : name_(name) {}

  template <class Hook>
  Hook* next(Hook& /*hook*/) {
    void* function = next_.load(std::memory_order_acquire);
    return reinterpret_cast<Hook*>(function != nullptr ? function : find());
  }

  // Counts a call that has been made, and says whether its result is to be moved.
  bool is_moved(const void* caller) const;

 private:
  void* find();

  const char* name_;
  std::atomic<void*> next_ = nullptr;
  std::atomic<bool> is_systems_ = false;
};

}  // namespace sametick::harness::shim

// For the body of a hook: calls the hidden function, and then asks whether to move its result.
#define SHIM_MATHS_FUNCTION(name) static constinit MathsFunction function(#name)
#define SHIM_IS_MOVED() function.is_moved(__builtin_return_address(0))
