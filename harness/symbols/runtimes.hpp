// Tells the code of other languages' runtimes and standard libraries from the user's.
#pragma once

#include <string>
#include <string_view>

#include "base/source_location.hpp"

namespace sametick::harness {

// Whether this program or library is an interpreter or a virtual machine, or a part of one.
[[nodiscard]] bool is_interpreter_module(std::string_view path);

// Whether this lies in a standard library that is compiled into the user's program, as Rust's and Go's are.
[[nodiscard]] bool is_foreign_standard_library(const SourceLocation& location);

// "numpy", for a module that is known to compute sines and the like without the system's library; else empty.
[[nodiscard]] std::string own_maths_of(std::string_view path);

}  // namespace sametick::harness
