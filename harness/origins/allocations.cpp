#include "origins/allocations.hpp"

#include <algorithm>

#include "launch/execute.hpp"
#include "origins/halving.hpp"

namespace sametick::harness {
namespace {

// Ids are odd, so a list with only this one varies no site. An empty list would vary all.
constexpr std::uint32_t kNoSite = 2;

// The call stacks that allocate through one line of the user's.
struct AllocatingLine {
  SourceLocation location;
  std::vector<std::uint32_t> sites;
};

std::vector<AllocatingLine> allocating_lines(const DivergingRuns& runs, Plan plan) {
  plan.name_callers = true;
  std::vector<AllocatingLine> lines;
  for (const ShimReport::Site& site : Execution({runs.launcher}, plan).finish().shim.sites) {
    if (site.source != shim::Source::kAllocation || site.locations.empty()) continue;
    SourceLocation location = site.locations.front();
    if (location.line > 0) location.offset = 0;  // A compiler may make several calls of one line.
    auto same = std::ranges::find(lines, location, &AllocatingLine::location);
    if (same == lines.end()) same = lines.insert(same, {location});
    same->sites.push_back(site.id);
  }
  return lines;
}

}  // namespace

void find_guilty_allocations(const DivergingRuns& runs, Finding& finding) {
  Plan plan = runs.bad;
  plan.last_tick = runs.tick;
  std::vector<std::uint32_t>& varied = plan.variation.surroundings.only_sites;
  varied = {kNoSite};
  const std::vector<AllocatingLine> lines = allocating_lines(runs, plan);
  const auto diverges_with = [&](const Subset& some) {
    varied = {kNoSite};
    for (const std::size_t index : some)
      varied.insert(varied.end(), lines[index].sites.begin(), lines[index].sites.end());
    try {
      Execution execution({runs.launcher}, plan);
      execution.finish();
      return execution.diverged().has_value();
    } catch (const RunFailure&) {
      return false;
    }
  };
  const Subset all = first_numbers(lines.size());
  if (diverges_with({}) || !diverges_with(all)) return;
  const Subset guilty = least_subset(all, diverges_with);
  if (!diverges_with(guilty)) return;
  for (const std::size_t index : guilty) {
    if (finding.origins.size() == kOriginsMax) return;
    finding.origins.push_back({.proved = true,
                               .together = guilty.size() - 1,
                               .places = {{.role = Role::kAllocated, .location = lines[index].location}}});
  }
}

}  // namespace sametick::harness
