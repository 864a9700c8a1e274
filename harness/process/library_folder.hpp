#pragma once

#include <string>

namespace sametick::harness {

// The folder of the library that holds this code, with links followed; empty if that cannot be told.
[[nodiscard]] std::string library_folder();

}  // namespace sametick::harness
