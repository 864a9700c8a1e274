// Turns the call stacks that a child sends into places in the user's own code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "shim/client/surroundings.hpp"

namespace sametick::harness {

// Innermost first, with inlined calls. Frames of the C and C++ libraries and of sametick are left out, and so
// is whatever called the harness, such as `main`.
[[nodiscard]] std::vector<SourceLocation> users_frames(const std::vector<CodeAddress>& stack);

// The same, without the frames of stripped libraries, unless no frame has a line.
[[nodiscard]] std::vector<SourceLocation> users_lines(const std::vector<CodeAddress>& stack);

// Whether a source file is one of the system's headers, or of ours.
[[nodiscard]] bool is_library_header(std::string_view path);

// False for the C and C++ libraries, and for sametick and what it links.
[[nodiscard]] bool is_users_module(std::string_view path);

// Fills the `locations` of each site, whichever release sent the report.
void locate_sites(ShimReport& report);

// One of a site's `locations`, made equal for all the calls that a compiler makes of one line.
[[nodiscard]] std::optional<SourceLocation> line_of(const ShimReport::Site& site, std::size_t depth);

// "game.cpp:41"; without a line, "libgame.so+0x1a2b, in step", or as much of that as is known.
[[nodiscard]] std::string place_text(const SourceLocation& location);

}  // namespace sametick::harness
