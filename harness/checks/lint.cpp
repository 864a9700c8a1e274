#include "checks/lint.hpp"

#include <fmt/format.h>

#include "compare/schedule.hpp"

namespace sametick::harness {

std::optional<std::vector<LintFinding>> lint_schedule(const Description& description) {
  if (description.has_own_lint) return description.lint;
  if (!description.has_hook(Hook::kReorder)) return std::nullopt;
  const PhaseTree tree(
      {description.phases.begin(), description.phases.begin() + description.engine_phases()});
  std::vector<LintFinding> findings;
  for (const PhasePair& pair : tree.unordered()) {
    const std::optional<PhasePair> systems = tree.conflict_within(pair);
    if (!systems) continue;
    findings.push_back(
        {.message = tree.describe_conflict(*systems) + ", and nothing orders them",
         .fix = fmt::format("declare {} after {}", tree.name(pair.second), tree.name(pair.first))});
  }
  return findings;
}

}  // namespace sametick::harness
