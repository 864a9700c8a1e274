#include <fmt/format.h>

#include <set>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_pacing(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"frame"}); !reason.empty()) return {{}, reason};
  // At the slowest, most ticks are catching up. At the fastest, several frames in a row have none.
  const std::uint32_t slow = std::max<std::uint32_t>(lab.scenario().tick_rate / 8, 1);
  Trials trials;
  std::vector<std::string> rates;
  for (const std::uint32_t rate :
       std::set<std::uint32_t, std::greater<>>{lab.scenario().tick_rate * 4, 144, 60, 30, slow}) {
    trials.list.push_back(paced_trial(lab, rate));
    rates.insert(rates.begin(), std::to_string(rate));
  }
  trials.summary = fmt::format("frames at {} Hz, with jitter and stalls", in_words(rates));
  return trials;
}

std::string pacing_had_no_effect(const Lab& /*lab*/, const Trial& /*trial*/, const Reply& reply) {
  return reply.idle_frames + reply.catch_up_frames > 0 ? "" : "every frame ran one tick, however long it was";
}

}  // namespace

extern const Check kPacingCheck = {
    .name = "pacing",
    .dependence = "how the ticks fall into frames",
    .why =
        "a frame holds no tick, one or several, so whatever is done once a frame, or by the frame's time, "
        "differs with the frame rate",
    .help =
        "change synced state only in the fixed step, from the step's dt and from inputs latched for each "
        "tick",
    .plan = plan_pacing,
    .had_no_effect = pacing_had_no_effect};

}  // namespace sametick::harness
