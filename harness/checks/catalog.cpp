#include "checks/catalog.hpp"

namespace sametick::harness {

extern const Check kRepeatCheck, kOrderCheck, kPacingCheck, kThreadsCheck, kPresentationCheck, kRestoreCheck,
    kRollbackCheck, kReuseCheck, kMemoryCheck, kAddressCheck, kClockCheck, kEntropyCheck, kHostCheck,
    kLibmCheck, kFpenvCheck, kBuildCheck;

const std::vector<const Check*>& checks_with_trials() {
  static const std::vector<const Check*> checks = {
      &kRepeatCheck,   &kOrderCheck, &kPacingCheck, &kThreadsCheck, &kPresentationCheck, &kRestoreCheck,
      &kRollbackCheck, &kReuseCheck, &kMemoryCheck, &kAddressCheck, &kClockCheck,        &kEntropyCheck,
      &kHostCheck,     &kLibmCheck,  &kFpenvCheck,  &kBuildCheck};
  return checks;
}

}  // namespace sametick::harness
