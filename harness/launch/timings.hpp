// The parent's side of a run that gives times in place of a trace.
#pragma once

#include <functional>

#include "launch/launch.hpp"

namespace sametick::harness {

struct Span {
  std::uint64_t work = 0;  // A TimedWork.
  Tick tick = 0;
  std::uint64_t begin_ns = 0;
  std::uint64_t length_ns = 0;
};

// It is not pinned, as the shim's allocator and clock would be timed in place of the real ones.
[[nodiscard]] Plan timed_plan(const Scenario& scenario, Work timed, std::uint32_t workers);

// Reads what such a run sends, and returns the digests from tick 0 on. Throws a RunError if it is not whole.
std::vector<std::uint64_t> read_timings(ByteSource& timings, const std::function<void(const Span&)>& visit);

}  // namespace sametick::harness
