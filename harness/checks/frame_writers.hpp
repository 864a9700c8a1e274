#pragma once

#include "compare/result.hpp"

namespace sametick::harness {

// For a trial whose frames were paced or presented: names the cause if the guilty system runs in those
// frames, or reads what such a system writes.
void blame_frame_writers(const Description& description, const Variation& variation, Finding& finding);

}  // namespace sametick::harness
