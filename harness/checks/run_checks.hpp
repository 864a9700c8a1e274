// Runs the checks that vary a run, and makes sure of what they find.
#pragma once

#include <optional>
#include <vector>

#include "base/workers.hpp"
#include "checks/lab.hpp"

namespace sametick::harness {

struct CheckOutcomes {
  std::vector<CheckResult> results;  // One for each check. Their traces lie in the lab's scratch folder.
  // Set if runs differ even when pinned. No check can be blamed then.
  std::optional<Finding> unstable;
};

// `odd_run` is one that has been seen already, and proves the baseline unstable.
[[nodiscard]] CheckOutcomes run_checks(Lab& lab, const std::vector<const Check*>& checks, Workers& workers,
                                       const std::optional<OddRun>& odd_run);

}  // namespace sametick::harness
