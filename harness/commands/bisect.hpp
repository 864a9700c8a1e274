#pragma once

#include "commands/scan.hpp"

namespace sametick::harness {

// Finds the first divergent tick, and runs both sides again around it to name the system, entities and
// fields. If the divergence does not come back, the finding lists the traces that are worth keeping.
[[nodiscard]] ComparisonResult bisect(ComparedRun& a, ComparedRun& b, Workspace& workspace);

}  // namespace sametick::harness
