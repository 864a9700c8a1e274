#pragma once

#include <string>

namespace sametick::harness {

// The path as a printed command needs it, so that it is not taken for a flag.
[[nodiscard]] inline std::string as_operand(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

}  // namespace sametick::harness
