#include <fmt/core.h>

#include "checks/catalog.hpp"
#include "subject/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_pacing(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"frame"}); !reason.empty()) return {{}, reason};
  Trials trials{.summary = "frames at 30, 60 and 144 Hz, with jitter and stalls"};
  for (const std::uint32_t rate : {144, 30, 60}) {
    Trial trial = trial_from_baseline(
        lab, fmt::format("frames came at {} Hz with jitter and stalls, not one for each tick", rate));
    trial.variation.set_frame_rate(rate);
    trial.variation.set_jitter_seed(lab.scenario().seed + rate);
    trials.list.push_back(std::move(trial));
  }
  return trials;
}

std::string pacing_had_no_effect(const Trial& /*trial*/, const pb::Reply& reply) {
  return reply.idle_frames() + reply.catch_up_frames() > 0 ? ""
                                                           : "every frame ran one tick, however long it was";
}

}  // namespace

extern const Check kPacingCheck = {
    .name = "pacing",
    .why =
        "a frame holds no tick, one or several, so whatever is done once a frame, or by the frame's time, "
        "differs with the frame rate",
    .help =
        "change synced state only in the fixed step, from the step's dt and from inputs latched for each "
        "tick",
    .plan = plan_pacing,
    .had_no_effect = pacing_had_no_effect};

}  // namespace sametick::harness
