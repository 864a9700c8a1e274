// Names of functions and files, as a user would write them.
#pragma once

#include <string>

namespace sametick::harness {

// "Train::couple" for "_ZN5Train6coupleEi.cold". A name that is not mangled only loses such a suffix.
[[nodiscard]] std::string function_name(const std::string& symbol);

// Likewise for the symbol of a variable: "spawn()::count".
[[nodiscard]] std::string variable_name(const std::string& symbol);

// A path below the working folder is given from there, so that a terminal can open it.
[[nodiscard]] std::string short_path(const std::string& path);

}  // namespace sametick::harness
