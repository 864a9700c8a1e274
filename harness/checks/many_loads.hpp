// Tries a load at up to a thousand ticks, while the simulation is set up only once or twice.
//
// Where it is safe, each save is loaded in a fork of the process that has just been set up. The fork runs to
// the next of the ticks and saves, and the next fork loads that: so whatever one load loses stays lost. A few
// forks go on to the end of the match.
//
// Otherwise one instance loads the baseline's saves, latest first. What it has kept from the stretch before
// then belongs to a later tick, and cannot stand in for what a save lacks.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

struct Loads {
  bool were_forked = false;  // Each went into a forked copy of the process, and not into its one instance.
  bool agreed = false;
  std::uint64_t count = 0;            // Of those in forks, if all agreed.
  std::optional<Checkpoint> suspect;  // The save after which a tick differed, or the run failed.
};

// Loads a save of each of these ascending ticks, and runs on to the next; or in a fork, from those in
// `run_on`, to the end.
[[nodiscard]] Loads load_many(Lab& lab, const std::vector<Tick>& ticks, const std::vector<Tick>& run_on,
                              bool may_fork);

}  // namespace sametick::harness
