// Says what the guilty system or hook did, for checks that have nothing more exact to say.
#pragma once

#include <string_view>

#include "checks/check.hpp"

namespace sametick::harness {

// If frames were paced or presented: names the cause if the guilty system runs in them, or reads what such a
// system writes.
void blame_frame_writers(const Description& description, const Variation& variation, Finding& finding);

// Sets the cause to "Move depends on ...", or to what the guilty hook did.
void name_dependence(std::string_view dependence, Finding& finding);

}  // namespace sametick::harness
