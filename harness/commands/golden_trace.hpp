#pragma once

#include <cstdint>
#include <string>

#include "checks/lab.hpp"

namespace sametick::harness {

struct GoldenTrace {
  std::string path;  // In the lab's scratch folder.
  std::uint64_t states = 0;
};

// The baseline with all its digests, and as much of its state as the budget allows.
[[nodiscard]] GoldenTrace make_golden_trace(Lab& lab, std::uint64_t budget_bytes);

}  // namespace sametick::harness
