#pragma once

#include <cstdint>
#include <string>

namespace sametick::harness {

// A place in a user's program. Whatever its debug information and symbols do not tell is empty.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  std::string function;
  std::string module;        // The path of the program or library; empty for code that was made at run time.
  std::uint64_t offset = 0;  // The instruction's address in that file, as a disassembler shows it.
  bool operator==(const SourceLocation&) const = default;
};

}  // namespace sametick::harness
