

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_repeat(Lab& lab) {
  Trials trials;
  trials.list.resize(lab.runs_wanted());  // A trial that says nothing is not pinned.
  trials.list.back().variation.trust_stamps = true;
  trials.summary = counted(lab.runs_wanted(), "unpinned run");
  return trials;
}

void narrow_repeat(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  if (!failed.variation.trust_stamps) return;
  Trial pinned = lab.baseline_trial();
  pinned.variation.trust_stamps = true;
  // A rare fault may have hit this run by chance, but a missing stamp shows every time.
  for (int again = 0; again < 3; ++again) {
    if (lab.run(pinned).agrees()) return;
  }
  failed = pinned;
  diagnosis.cause.kind = Cause::Kind::kMissingStamp;
}

}  // namespace

extern const Check kRepeatCheck = {
    .id = CheckId::kRepeat, .plan = plan_repeat, .narrow = narrow_repeat, .counts_every_run = true};

}  // namespace sametick::harness
