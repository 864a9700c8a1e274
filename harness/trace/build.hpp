#pragma once

#include <string>

#include "trace/trace.hpp"

namespace sametick::harness {

// What an engine says of its build, as SAMETICK_BUILD does, and what this library knows by itself.
[[nodiscard]] Build parse_build(const std::string& text);

}  // namespace sametick::harness
