// What every search for an origin is given.
#pragma once

#include "compare/result.hpp"
#include "launch/launch.hpp"

namespace sametick::harness {

struct DivergingRuns {
  Launcher launcher;  // It has a deadline.
  Plan good;          // Both expect the good run's digests.
  Plan bad;
  Tick tick = 0;  // The first on which the bad run has another.
};

}  // namespace sametick::harness
