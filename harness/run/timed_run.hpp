// A run that gives times in place of a trace: the child's side and the parent's.
#pragma once

#include <functional>

#include "base/bytes.hpp"
#include "run/match.hpp"
#include "run/stopwatch.hpp"

namespace sametick::harness {

constexpr Tick kRollbackTicks = 8;

struct Span {
  std::uint64_t work = 0;
  Tick tick = 0;
  std::uint64_t begin_ns = 0;
  std::uint64_t length_ns = 0;
};

// It is not pinned, as the shim's allocator and clock would be timed in place of the real ones.
[[nodiscard]] pb::Plan timed_plan(const Scenario& scenario, pb::Plan::Timed timed, std::uint32_t workers);

// Works in this process, and throws if the simulation fails.
void time_plan(const pb::Plan& plan, ByteSink& timings, Progress& progress, pb::Reply& reply);

// Reads what time_plan wrote, and returns the digests from tick 0 on.
std::vector<std::uint64_t> read_timings(ByteSource& timings, const std::function<void(const Span&)>& visit);

// The nanoseconds that the ticks of a resolved scenario take in this process.
[[nodiscard]] std::uint64_t time_ticks_here(const Scenario& scenario);

}  // namespace sametick::harness
