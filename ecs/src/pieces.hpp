// A job has at least a mask word of 64 entities, so a small world has one job, and no order of jobs can show
// that its entities depend on each other. A tool can have each job run in smaller pieces instead.
#pragma once

#include <functional>

#include "node.hpp"

namespace sametick::detail {

// Gives the executor the pieces of one of `jobs` jobs. In whichever order it runs them, the job's lane ends
// up as if its entities had been visited in turn.
void run_in_pieces(const Scope& job, std::span<const Run> runs, std::size_t jobs,
                   const std::function<void(std::span<const Run>)>& visit);

}  // namespace sametick::detail
