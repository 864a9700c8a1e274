#include <fmt/format.h>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_repeat(Lab& lab) {
  Trials trials;
  for (std::uint32_t run = 0; run < lab.runs_wanted(); ++run) {
    trials.list.push_back({.varied = "nothing: a fresh process, with nothing pinned"});
  }
  trials.list.back().variation.trust_stamps = true;
  trials.summary = counted(lab.runs_wanted(), "unpinned run");
  return trials;
}

void narrow_repeat(Lab& lab, Trial& failed, Finding& finding) {
  if (!failed.variation.trust_stamps) return;
  Trial pinned =
      trial_from_baseline(lab, "the digest relied on change stamps, as `record` and the flight recorder do");
  pinned.variation.trust_stamps = true;
  // A rare fault may have hit this run by chance, but a missing stamp shows every time.
  for (int again = 0; again < 3; ++again) {
    if (lab.run(pinned).agrees()) return;
  }
  failed = pinned;
  finding.cause = "state changed without its page being stamped as changed";
  finding.why =
      "a write through a pointer or reference kept from earlier is not seen by change tracking, so "
      "digests, saves and deltas that rely on it go stale";
  finding.help = "get the component again each time that it is written, and keep no pointer to it";
}

}  // namespace

extern const Check kRepeatCheck = {
    .name = "repeat",
    .why = "something that differs between processes reaches the state, and no other check isolated it",
    .help = "look at what the system reads besides the state and the inputs",
    .plan = plan_repeat,
    .narrow = narrow_repeat,
    .counts_every_run = true};

}  // namespace sametick::harness
