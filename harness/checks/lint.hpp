#pragma once

#include <optional>
#include <vector>

#include "protocol/description.hpp"

namespace sametick::harness {

// The engine's own findings, or else ours. Nothing if there is no schedule to examine.
[[nodiscard]] std::optional<std::vector<LintFinding>> lint_schedule(const Description& description);

}  // namespace sametick::harness
