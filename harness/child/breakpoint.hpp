#pragma once

#include <optional>
#include <string_view>

#include "protocol/plan.hpp"

namespace sametick::harness {

// Stops a debugger the first time that a run reaches its plan's breakpoint.
class BreakpointTrap {
 public:
  explicit BreakpointTrap(std::optional<Breakpoint> breakpoint) : breakpoint_(std::move(breakpoint)) {}

  // The run is about to enter this system or hook; or with neither, the tick itself.
  void reach(Tick tick, std::string_view system, Hook hook);
  [[nodiscard]] bool is_set() const { return breakpoint_.has_value(); }
  [[nodiscard]] bool was_hit() const { return was_hit_; }

 private:
  std::optional<Breakpoint> breakpoint_;
  bool was_hit_ = false;
};

}  // namespace sametick::harness
