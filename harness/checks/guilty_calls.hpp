#pragma once

#include "checks/lab.hpp"

namespace sametick::harness {

// Finds the calls to the system whose answers matter, by varying some of them at a time.
void name_guilty_callers(Lab& lab, const Trial& failed, shim::Source source, Diagnosis& diagnosis);
// Adds the calls that open this file in the user's home folder.
void name_readers_of(Lab& lab, const std::string& home_file, Diagnosis& diagnosis);

}  // namespace sametick::harness
