// Turns the call stacks that a child sends into places in the user's own code.
#pragma once

#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "shim/client/surroundings.hpp"

namespace sametick::harness {

// Innermost first, with inlined calls. Frames of the C and C++ libraries and of sametick are left out, and so
// is whatever called the harness, such as `main`.
[[nodiscard]] std::vector<SourceLocation> users_frames(const std::vector<CodeAddress>& stack);

// False for the C and C++ libraries, and for sametick and what it links.
[[nodiscard]] bool is_users_module(std::string_view path);

// Fills the `locations` of each site, whichever release sent the report.
void locate_sites(ShimReport& report);

// "game.cpp:41"; without a line, "libgame.so+0x1a2b, in step", or as much of that as is known.
[[nodiscard]] std::string place_text(const SourceLocation& location);

}  // namespace sametick::harness
