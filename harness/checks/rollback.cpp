

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_rollback(Lab& lab) {
  if (std::string reason = missing_hook(lab, {Hook::kSave, Hook::kLoad}); !reason.empty())
    return {{}, reason};
  Trials trials;
  std::size_t rollbacks = 0;
  // The short ones begin where `restore` saves, so that what both can find gets the more specific name.
  const std::size_t saves = saves_to_try(lab);
  for (const auto& [depth, count] : {std::pair<std::uint32_t, std::size_t>{8, 60}, {2, saves}}) {
    // Only a save before an event has the event undone.
    const std::vector<Tick> ticks = ticks_to_sample(lab, count, depth, 1);
    Trial& trial = trials.list.emplace_back(lab.baseline_trial());
    trial.variation.rollback_depth = depth;
    trial.variation.rollback_ticks = ticks;
    rollbacks += ticks.size();
  }
  trials.summary = counted(rollbacks, "rollback") + " of 2 and 8 ticks";
  return trials;
}

std::string rollback_had_no_effect(const Lab& /*lab*/, const Trial& /*trial*/, const Reply& reply) {
  return reply.saves == 0 && reply.postponed_saves > 0 ? kNeverSaves : "";
}

void narrow_rollback(Lab& lab, Trial& failed, Diagnosis& /*diagnosis*/) {
  narrow_ticks(lab, failed, &Variation::rollback_ticks);
}

}  // namespace

extern const Check kRollbackCheck = {.id = CheckId::kRollback,
                                     .plan = plan_rollback,
                                     .had_no_effect = rollback_had_no_effect,
                                     .narrow = narrow_rollback};

}  // namespace sametick::harness
