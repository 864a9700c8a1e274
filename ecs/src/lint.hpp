#pragma once

#include "scheduler.hpp"

namespace sametick::detail {

// Both need a resolved schedule.
std::vector<LintFinding> lint(const Scheduler& scheduler, const Storage& storage);
std::vector<ScheduleEntry> describe_tree(const Scheduler& scheduler, const Storage& storage);

}  // namespace sametick::detail
