#include <fmt/format.h>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

Trials plan_rollback(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"save", "load"}); !reason.empty()) return {{}, reason};
  Trials trials;
  std::size_t rollbacks = 0;
  // The short ones begin where `restore` saves, so that what both can find gets the more specific name.
  const std::size_t saves = saves_to_try(lab);
  for (const auto& [depth, count] : {std::pair<std::uint32_t, std::size_t>{8, 60}, {2, saves}}) {
    // Only a save before an event has the event undone.
    const std::vector<Tick> ticks = telling_ticks(lab, count, depth, 1);
    Trial& trial = trials.list.emplace_back(trial_from_baseline(lab, "rolled back at many ticks"));
    trial.variation.rollback_depth = depth;
    trial.variation.rollback_ticks = ticks;
    rollbacks += ticks.size();
  }
  trials.summary = counted(rollbacks, "rollback") + " of 2 and 8 ticks";
  return trials;
}

void narrow_rollback(Lab& lab, Trial& failed, Finding& /*finding*/) {
  const Tick tick = narrow_ticks(lab, failed, &Variation::rollback_ticks);
  failed.varied =
      fmt::format("saved at {}tick {}, ran {} ticks ahead (all but the first on wrong inputs), and loaded",
                  failed.variation.rollback_ticks.size() > 1 ? "several ticks up to " : "", tick,
                  failed.variation.rollback_depth);
}

}  // namespace

extern const Check kRollbackCheck = {
    .name = "rollback",
    .dependence = "something that the ticks run ahead changed, and the load left as it was",
    .why =
        "a load that is right in a fresh process can still fail to undo: it merges into what is there, or "
        "leaves out flags, queues and caches that start empty",
    .help = "put it in the saved state, or reset it on every load",
    .plan = plan_rollback,
    .narrow = narrow_rollback};

}  // namespace sametick::harness
