// The one place that makes runs again in detail. It takes a divergence from its tick down to the system, the
// entities and the fields.
//
// Each run is probed: made again as far as that tick, with the state after every phase of the tick. A probe
// is evidence only if it gives the digests of the first run. If one does not, the runs are unstable, and
// fresh pairs that record everything at once are made until one diverges. If that fails too, or a run cannot
// be made at all, what its first trace holds has to do.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compare/result.hpp"
#include "launch/execute.hpp"

namespace sametick::harness {

// A run of up to so many ticks is cheap to make again, so checkpoints are not worth their risk.
constexpr Tick kShortRunTicks = 3600;

struct ExplainOptions {
  bool pictures = false;           // Run some way past the divergence, for the HTML page.
  bool keeps_early_ticks = false;  // The new traces begin where their runs do, so that they can be replayed.
  bool in_parallel = false;
  std::uint32_t extra_tries = 0;        // For unstable runs.
  std::optional<Checkpoint> save_of_a;  // One that `a` may start from, besides those in its trace.
  std::vector<std::string> ignore;      // The globs of --ignore, for traces whose digests cover those fields.
};

// What the second look at one run gave.
struct Evidence {
  std::string trace_path;  // The most telling trace of the run: a new one, or else its first.
  bool was_run_again = false;
  bool came_back = false;          // The probe gave the digests of the first run.
  std::optional<Tick> checkpoint;  // The one that the probe started from, to save time.
};

// Where two recorded runs first differ, as far as their traces show it.
[[nodiscard]] std::optional<Divergence> first_divergence(const RecordedRun& a, const RecordedRun& b);

// Adds detail to the finding's divergence, and notes on how good the evidence is. The finding must have a
// divergence, and the names of the two runs.
std::array<Evidence, 2> explain(const RecordedRun& a, const RecordedRun& b, const ExplainOptions& options,
                                ScratchTraces& scratch, Finding& finding);

}  // namespace sametick::harness
