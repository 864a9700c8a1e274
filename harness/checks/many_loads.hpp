// Tries a load at up to a thousand ticks, while the simulation is set up only once or twice.
//
// Where it is safe, each save is loaded in a fork of the process that has just been set up. The fork runs to
// the next of the ticks and saves, and the next fork loads that: so whatever one load loses stays lost.
//
// Otherwise one instance loads the baseline's saves, latest first. What it has kept from the stretch before
// then belongs to a later tick, and cannot stand in for what a save lacks.
#pragma once

#include <vector>

#include "checks/check.hpp"

namespace sametick::harness {

// `plan` is the baseline's, with its digests as the expected ones. `ticks` ascend.
[[nodiscard]] Loads load_saves(const Launcher& launcher, const Plan& plan, const std::vector<Tick>& ticks,
                               bool may_fork);

}  // namespace sametick::harness
