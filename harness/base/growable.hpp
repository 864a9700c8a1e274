#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>

#include "base/error.hpp"

namespace sametick::harness {

// A struct of the C API that begins with struct_size. A newer caller may pass a larger one, if what it adds
// is zero. When a struct grows, pass the size that it first had, and put no new member in the padding
// at its old end.
template <class Struct>
[[nodiscard]] Struct read_growable(const Struct* given, const char* type,
                                   std::size_t first_size = sizeof(Struct)) {
  constexpr std::size_t kSizeMax = 4096;  // A larger struct_size must be uninitialised memory.
  if (given == nullptr) throw Misuse(std::string("a ") + type + " is NULL");
  if ((given->struct_size < sizeof(Struct) && given->struct_size != first_size) ||
      given->struct_size > kSizeMax) {
    throw Misuse(std::string("a ") + type + " has the unknown struct_size " +
                 std::to_string(given->struct_size) + "; set it to its sizeof");
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  if (given->struct_size < sizeof(Struct)) {
    Struct older{};
    std::memcpy(&older, bytes, first_size);
    return older;
  }
  if (std::any_of(bytes + sizeof(Struct), bytes + given->struct_size, [](auto byte) { return byte != 0; })) {
    throw Misuse(std::string("a ") + type + " uses members of a newer sametick");
  }
  return *given;
}

}  // namespace sametick::harness
