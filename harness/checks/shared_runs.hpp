// Lets trials of several checks share one run. A correct simulation gives the baseline under any combination,
// and most runs agree. Only if a shared run does not are its trials made one by one.
//
// Some variations could hide another's fault, or the proof that another took effect. Those are kept apart.
#pragma once

#include <vector>

#include "checks/lab.hpp"

namespace sametick::harness {

struct PlannedTrial {
  CheckId check = CheckId::kRepeat;
  std::size_t index = 0;  // In its check's list.
  const Trial* trial = nullptr;
};

using SharedRun = std::vector<PlannedTrial>;

// Each trial is in one run, which it may have to itself. Trials of one check must be in the order of its
// list.
[[nodiscard]] std::vector<SharedRun> share_runs(const std::vector<PlannedTrial>& trials);

// The trial that varies all that these do.
[[nodiscard]] Trial combined_trial(const SharedRun& run);

}  // namespace sametick::harness
