

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_build(Lab& lab) {
  if (lab.options().other_builds.empty()) return {{}, "no other build was given with --against"};
  Trials trials{.summary = counted(lab.options().other_builds.size(), "other build")};
  for (const std::vector<std::string>& command : lab.options().other_builds) {
    trials.list.push_back(lab.baseline_trial());
    trials.list.back().command = command;
  }
  return trials;
}

}  // namespace

extern const Check kBuildCheck = {.id = CheckId::kBuild, .plan = plan_build};

}  // namespace sametick::harness
