// The checks. A simulation may decline some of them, so the child knows their names too.
#pragma once

#include <string>
#include <vector>

namespace sametick::harness {

// In the order in which they are reported.
[[nodiscard]] inline const std::vector<std::string>& check_names() {
  static const std::vector<std::string> names = {
      "expect",  "schedule", "golden",       "activity", "show",     "repeat", "order",
      "pacing",  "threads",  "presentation", "restore",  "rollback", "reuse",  "memory",
      "address", "clock",    "entropy",      "host",     "libm",     "fpenv",  "build"};
  return names;
}

}  // namespace sametick::harness
