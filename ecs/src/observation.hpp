#pragma once

#include "sametick/detail/inspector.hpp"

namespace sametick::detail {

// The tool that is attached to a world, if any, and what it last answered.
struct Observation {
  Observer* observer = nullptr;
  bool watching = false;  // It wants to hear of each system, so they run one at a time.
  bool stopped = false;   // It has cut this frame short.
};

}  // namespace sametick::detail
