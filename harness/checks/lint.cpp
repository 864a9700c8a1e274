#include "checks/lint.hpp"

#include <fmt/format.h>

#include <map>

#include "compare/schedule.hpp"

namespace sametick::harness {
namespace {

// More findings than this about one thing become one finding.
constexpr std::size_t kFindingsEachMax = 10;

// The unordered pairs of systems that conflict over one thing.
struct Dispute {
  std::size_t pairs = 0;
  std::vector<bool> involved;  // For each phase.
};

LintFinding finding_for(const Dispute& dispute, std::string_view subject, const PhaseTree& tree) {
  std::vector<std::string> names;
  for (std::uint32_t phase = 0; phase < dispute.involved.size(); ++phase) {
    if (dispute.involved[phase]) names.push_back(tree.name(phase));
  }
  return {.message = fmt::format("{}, {}, {} and {} more systems conflict over {}, and nothing orders them",
                                 names.at(0), names.at(1), names.at(2), names.size() - 3, subject),
          .fix = "declare each after the one that it must follow"};
}

}  // namespace

std::optional<std::vector<LintFinding>> lint_schedule(const Description& description) {
  if (description.has_own_lint) return description.lint;
  if (!description.has_hook(Hook::kReorder)) return std::nullopt;
  const PhaseTree tree(
      {description.phases.begin(), description.phases.begin() + description.engine_phases()});
  std::map<std::string_view, Dispute> disputes;
  std::vector<std::pair<const Dispute*, LintFinding>> by_pairs;
  for (const PhasePair& pair : tree.unordered()) {
    const std::optional<PhasePair> systems = tree.conflict_within(pair);
    if (!systems) continue;
    Dispute& dispute = disputes[tree.subject_of_conflict(*systems)];
    dispute.involved.resize(description.engine_phases());
    dispute.involved[systems->first] = dispute.involved[systems->second] = true;
    if (++dispute.pairs > kFindingsEachMax) continue;
    by_pairs.push_back(
        {&dispute,
         {.message = tree.describe_conflict(*systems) + ", and nothing orders them",
          .fix = fmt::format("declare {} after {}", tree.name(pair.second), tree.name(pair.first))}});
  }

  std::vector<LintFinding> findings;
  for (auto& [dispute, finding] : by_pairs) {
    if (dispute->pairs <= kFindingsEachMax) findings.push_back(std::move(finding));
  }
  for (const auto& [subject, dispute] : disputes) {
    if (dispute.pairs > kFindingsEachMax) findings.push_back(finding_for(dispute, subject, tree));
  }
  return findings;
}

}  // namespace sametick::harness
