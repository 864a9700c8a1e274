#pragma once

#include "checks/lab.hpp"

namespace sametick::harness {

// For a check that was skipped: what the user could add so that it runs.
[[nodiscard]] Missing missing_for(CheckId check, const Lab& lab);

}  // namespace sametick::harness
