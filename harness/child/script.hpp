#pragma once

#include "child/subject.hpp"
#include "scenario/expectation.hpp"

namespace sametick::harness {

// Passes one line of a resolved script to the engine, once for each entity that it concerns.
void apply_edit(const Edit& edit, Subject& subject, Labels& labels);

}  // namespace sametick::harness
