#pragma once

#include <string>

#include "trace/trace.hpp"

namespace sametick::harness {

// Parses an engine's SAMETICK_BUILD text, and adds what this library knows of the system.
[[nodiscard]] Build parse_build(const std::string& text);

}  // namespace sametick::harness
