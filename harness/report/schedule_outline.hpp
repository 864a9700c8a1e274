// What `schedule` prints.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "compare/schedule.hpp"

namespace sametick::harness {

struct ScheduleOutline {
  std::string simulation;
  std::vector<Phase> phases;
  std::vector<LintFinding> lint;
  [[nodiscard]] bool has_error() const;
};

void write_schedule_text(const ScheduleOutline& outline, ByteSink& out);
void write_schedule_json(const ScheduleOutline& outline, ByteSink& out);
void write_schedule_dot(const ScheduleOutline& outline, ByteSink& out);

}  // namespace sametick::harness
