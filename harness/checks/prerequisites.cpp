#include "checks/prerequisites.hpp"

#include "checks/trials.hpp"

namespace sametick::harness {
namespace {

bool lacks_prerequisite(CheckId check, const Lab& lab) {
  const auto lacks = [&](const std::vector<Hook>& hooks) { return !missing_hook(lab, hooks).empty(); };
  // The bindings for other languages offer neither the reorder hook nor set_workers.
  const bool is_native = !lab.description().runtime.is_registered();
  switch (check) {
    case CheckId::kExpect:
      return lab.scenario().expectations.empty();
    case CheckId::kGolden:
      return !lab.scenario().golden;
    case CheckId::kSchedule:
    case CheckId::kOrder:
      return is_native && lacks({Hook::kReorder});
    case CheckId::kPacing:
      return lacks({Hook::kFrame});
    case CheckId::kThreads:
      return is_native && lacks({Hook::kSetWorkers});
    case CheckId::kPresentation:
      return lacks({Hook::kPresent});
    case CheckId::kRestore:
    case CheckId::kRollback:
      return lacks({Hook::kSave, Hook::kLoad});
    case CheckId::kFpenv:
      return !lab.scenario().portable.has_value();
    case CheckId::kBuild:
      return lab.options().other_builds.empty();
    default:
      return false;
  }
}

}  // namespace

Missing missing_for(CheckId check, const Lab& lab) {
  if (!lab.description().skips.contains(check_name(check)))
    return lacks_prerequisite(check, lab) ? Missing::kItsPrerequisite : Missing::kNothing;
  // A simulation that declines a check gives its own reason.
  const bool needs_hooks = check != CheckId::kGolden && check != CheckId::kLibm;
  return lab.options().launcher.program && needs_hooks ? Missing::kEveryHook : Missing::kNothing;
}

}  // namespace sametick::harness
