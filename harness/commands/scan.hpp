// The streaming pass with which `replay` and `bisect` find the first divergent tick.
#pragma once

#include "commands/compared_run.hpp"
#include "commands/workspace.hpp"
#include "compare/result.hpp"

namespace sametick::harness {

// Compares the two, running side by side whichever is not recorded yet. Afterwards both have a trace, which
// reaches at least to the divergence; unless one crashed first, which the result then says. With
// `checkpoints`, a long run saves now and then.
[[nodiscard]] ComparisonResult scan(ComparedRun& a, ComparedRun& b, Workspace& workspace, bool checkpoints);

}  // namespace sametick::harness
