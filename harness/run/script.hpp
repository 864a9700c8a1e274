#pragma once

#include "scenario/expectation.hpp"
#include "subject/subject.hpp"

namespace sametick::harness {

// Passes one line of a resolved script to the engine, once for each entity that it concerns.
void apply_edit(const Edit& edit, Subject& subject, Labels& labels);

}  // namespace sametick::harness
