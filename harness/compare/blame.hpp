#pragma once

#include <string>
#include <vector>

#include "compare/divergence.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

struct TickOfTrace {
  const TraceHeader& header;
  const TickRecord& record;
};

// The end of the tick before, on which the runs agreed.
struct Before {
  std::uint64_t digest = 0;
  std::optional<Snapshot> state;
};

// Names the system behind a divergence that began within this tick, as far as the steps of the two records
// show it. `before` is null at tick 0.
void blame(TickOfTrace a, TickOfTrace b, const Before* before, Divergence& divergence);

// "in system Collide", "in the script", "in the load hook"; or nothing.
[[nodiscard]] std::string blame_in_words(const std::string& system, Hook hook);

// Makes the phase the divergence's system or hook.
void name_phase(const Phase& phase, Divergence& divergence);

// Moves the fields that still differ `later` to the front. A load often leaves harmless differences too, in
// fields that the next tick works out afresh, and those must not crowd out the field that really broke.
void put_lasting_first(StateDiff& diff, const StateDiff& later);

// What `writer` writes and `other` reads or writes. A phase that declares nothing touches "everything".
[[nodiscard]] std::vector<std::string> shared_access(const std::optional<std::vector<std::string>>& writer,
                                                     const std::optional<std::vector<std::string>>& other);
[[nodiscard]] bool conflict(const Phase& a, const Phase& b);

}  // namespace sametick::harness
