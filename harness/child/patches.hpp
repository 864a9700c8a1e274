// Changes the memory of a paused run, as its parent asks.
#pragma once

#include "child/subject.hpp"
#include "protocol/inspection.hpp"

namespace sametick::harness {

void apply_patches(const TickTrial& trial);

// Applies them between two showings of the state. Throws if the simulation does not show what the trial asks.
[[nodiscard]] std::vector<ShownChange> shown_changes(Subject& subject, const TickTrial& trial);

}  // namespace sametick::harness
