// Where two outputs of one program part, in the program's own terms.
#pragma once

#include <optional>
#include <string>

#include "compare/divergence.hpp"
#include "logs/output.hpp"

namespace sametick::harness {

// Of two pieces of a log that differ. Unlike with `diff`, a log that ends sooner has diverged.
[[nodiscard]] Divergence record_divergence(const MaskedLine& a, const MaskedLine& b);

// An expression for --mask that hides the words in which these lines differ, and others of their shape.
// "REGEX" if nothing sets those words apart from the line's other numbers.
[[nodiscard]] std::string mask_for(const std::string& a, const std::string& b);

}  // namespace sametick::harness
