

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_presentation(Lab& lab) {
  if (std::string reason = missing_hook(lab, {Hook::kPresent}); !reason.empty()) return {{}, reason};
  const std::uint32_t players = lab.description().schema.players;
  Trials trials{.summary = "presenting for " + counted(players, "player")};
  for (std::uint32_t player = 0; player < players; ++player) {
    Trial trial = lab.baseline_trial();
    trial.variation.presented_player = player + 1;
    trials.list.push_back(std::move(trial));
  }
  // Interpolation does nothing while each frame falls on a tick. If the pace alone matters, that is for
  // `pacing` to say.
  // At this rate, every tick follows a frame that had none.
  Trial paced = paced_trial(lab, std::max<std::uint32_t>(144, lab.scenario().tick_rate * 12 / 5));
  if (!lab.description().has_hook(Hook::kFrame) || lab.run_quickly(paced).agrees()) {
    paced.variation.presented_player = 1;
    trials.list.push_back(std::move(paced));
    trials.summary += ", and between ticks";
  }
  return trials;
}

}  // namespace

extern const Check kPresentationCheck = {.id = CheckId::kPresentation, .plan = plan_presentation};

}  // namespace sametick::harness
