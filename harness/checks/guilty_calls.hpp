#pragma once

#include "checks/lab.hpp"

namespace sametick::harness {

// Finds the calls to the system whose answers matter, by varying some of them at a time.
void name_guilty_callers(Lab& lab, const Trial& failed, shim::Source source, Diagnosis& diagnosis);

}  // namespace sametick::harness
