#include <fmt/format.h>

#include <set>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_pacing(Lab& lab) {
  if (std::string reason = missing_hook(lab, {Hook::kFrame}); !reason.empty()) return {{}, reason};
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
    .id = CheckId::kPacing, .plan = plan_pacing, .had_no_effect = pacing_had_no_effect};

}  // namespace sametick::harness
