// The check `show`: showing the state must change nothing. Every other check relies on that, as it shows the
// state more often when it looks closer, so this one comes first.
#pragma once

#include <optional>

#include "base/workers.hpp"
#include "checks/lab.hpp"

namespace sametick::harness {

struct ShowResult {
  CheckResult result;
  std::optional<OddRun> odd_run;  // One of its runs differed, but not because of the show hook.
};

[[nodiscard]] ShowResult check_show(Lab& lab, Workers& workers);

}  // namespace sametick::harness
