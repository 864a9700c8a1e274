#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/scan.hpp"

namespace sametick::harness {

// Runs each trace's own inputs, and says which of the traces this launcher agrees with.
[[nodiscard]] ComparisonResult replay(const std::vector<std::string>& paths, const Launcher& launcher,
                                      std::optional<Tick> from, Workspace& workspace);

// `run` is `recorded`, run anew; or it has been recorded by now, too.
[[nodiscard]] ComparisonResult compare_replay(ComparedRun& recorded, ComparedRun& run, Workspace& workspace);

}  // namespace sametick::harness
