#include <fmt/core.h>

#include "checks/catalog.hpp"
#include "subject/description.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kRestarts = 8;

Trial restart_trial(const Lab& lab, Checkpoint checkpoint) {
  Trial trial = trial_from_baseline(
      lab, fmt::format("saved at tick {}, and loaded in a fresh process", checkpoint.tick));
  trial.variation.set_restart_tick(checkpoint.tick);
  trial.start = std::move(checkpoint);
  return trial;
}

Trials plan_restore(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"save", "load"}); !reason.empty()) return {{}, reason};
  Trials trials;
  for (Checkpoint& checkpoint : lab.checkpoints(telling_ticks(lab, kRestarts, 1))) {
    if (checkpoint.tick < lab.scenario().ticks)
      trials.list.push_back(restart_trial(lab, std::move(checkpoint)));
  }
  // A new process for each of these would take too long, so they only get a new instance of the simulation.
  const std::vector<Tick> reloads = telling_ticks(lab, affordable_saves(lab), 2);
  trials.summary = fmt::format("{} in fresh processes, and {} in fresh instances",
                               counted(trials.list.size(), "load"), reloads.size());
  Trial& trial = trials.list.emplace_back(trial_from_baseline(lab, "saved and loaded at many ticks"));
  trial.variation.mutable_reload_ticks()->Add(reloads.begin(), reloads.end());
  trial.overlaps = "reuse";
  return trials;
}

void narrow_restore(Lab& lab, Trial& failed, Finding& /*finding*/) {
  if (failed.start) return;
  const Tick tick = narrow_ticks(lab, failed, &pb::Variation::mutable_reload_ticks);
  failed.varied = fmt::format("saved at {}tick {}, and loaded in a fresh instance",
                              failed.variation.reload_ticks_size() > 1 ? "several ticks up to " : "", tick);
  // A fresh process rules out what the earlier instances left behind.
  for (Checkpoint& checkpoint : lab.checkpoints({tick})) {
    if (checkpoint.tick >= lab.scenario().ticks) continue;
    Trial restart = restart_trial(lab, std::move(checkpoint));
    if (!lab.run(restart).agrees()) failed = std::move(restart);
  }
}

}  // namespace

extern const Check kRestoreCheck = {
    .name = "restore",
    .why =
        "something that steers the simulation is not in the save: a cache, a solver's last result, a "
        "system's own member, or the order of a container",
    .help = "save it too, or derive it from saved state in the same way whether or not a load came before",
    .plan = plan_restore,
    .narrow = narrow_restore};

}  // namespace sametick::harness
