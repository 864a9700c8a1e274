#pragma once

#include <cstdint>
#include <string>

namespace sametick::harness {

// A place in a user's program. Whatever its debug information and symbols do not tell is empty.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  std::string function;
  std::string module;  // The path of the program or library.
  bool operator==(const SourceLocation&) const = default;
};

}  // namespace sametick::harness
