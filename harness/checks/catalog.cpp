#include "checks/catalog.hpp"

namespace sametick::harness {

extern const Check kRepeatCheck, kOrderCheck, kPacingCheck, kThreadsCheck, kPresentationCheck, kRestoreCheck,
    kRollbackCheck, kReuseCheck, kMemoryCheck, kAddressCheck, kClockCheck, kEntropyCheck, kHostCheck,
    kLibmCheck, kFpenvCheck, kBuildCheck;

const std::vector<const Check*>& disturbances() {
  static const std::vector<const Check*> checks = {
      &kRepeatCheck,   &kOrderCheck, &kPacingCheck, &kThreadsCheck, &kPresentationCheck, &kRestoreCheck,
      &kRollbackCheck, &kReuseCheck, &kMemoryCheck, &kAddressCheck, &kClockCheck,        &kEntropyCheck,
      &kHostCheck,     &kLibmCheck,  &kFpenvCheck,  &kBuildCheck};
  return checks;
}

const std::vector<std::string>& check_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = {"expect", "schedule", "golden", "activity", "show"};
    for (const Check* check : disturbances()) all.emplace_back(check->name);
    return all;
  }();
  return names;
}

}  // namespace sametick::harness
