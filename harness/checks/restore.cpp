#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/late_join.hpp"
#include "checks/many_loads.hpp"
#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kRestarts = 8;

Trial restart_from(const Lab& lab, Checkpoint save) {
  Trial trial = lab.baseline_trial();
  trial.start = std::move(save);
  return trial;
}

std::vector<Trial> restart_trials(Lab& lab, const std::vector<Tick>& ticks) {
  std::vector<Trial> trials;
  for (Checkpoint& save : lab.checkpoints(ticks)) {
    if (save.tick < lab.scenario().ticks) trials.push_back(restart_from(lab, std::move(save)));
  }
  return trials;
}

// Only a fresh process can prove a load wrong: a fork or a used instance may fail for reasons of its own.
std::optional<Trial> confirm_in_fresh_process(Lab& lab, const Loads& loads) {
  if (!loads.suspect) return std::nullopt;
  std::vector<Trial> trials = restart_trials(lab, {loads.suspect->tick});
  if (trials.empty() || trials.front().start->save != loads.suspect->save) {
    // An earlier load lost something that is saved but not shown, and the saves have passed that on.
    trials.push_back(restart_from(lab, *loads.suspect));
    trials.back().start_follows_loads = true;
  }
  for (Trial& trial : trials) {
    if (!lab.run(trial).agrees()) return std::move(trial);
  }
  return std::nullopt;
}

// Returns false if neither forks nor one instance can stand in for fresh processes.
bool judge_loads(Lab& lab, Loads loads, const std::vector<Tick>& ticks, Trials& trials) {
  for (;; loads = load_many(lab, ticks, {}, false)) {
    if (loads.agreed) {
      trials.summary +=
          fmt::format(", and {} in {}", ticks.size(),
                      loads.were_forked ? "copies of a fresh process" : "one instance, latest first");
      return true;
    }
    if (std::optional<Trial> guilty = confirm_in_fresh_process(lab, loads)) {
      trials.list.push_back(std::move(*guilty));
      return true;
    }
    if (!loads.were_forked) return false;
  }
}

// Whoever waives `reuse` has said that a second instance may go wrong, so it only shows where to look.
void locate_with_reloads(Lab& lab, Trial reloads, Trials& trials) {
  if (lab.run(reloads).agrees()) {
    trials.summary += fmt::format(", and {} in fresh instances", reloads.variation.reload_ticks.size());
    return;
  }
  const Tick tick = narrow_ticks(lab, reloads, &Variation::reload_ticks);
  for (Trial& restart : restart_trials(lab, {tick})) trials.list.push_back(std::move(restart));
  trials.summary += "; fresh instances failed, and do not count, as `reuse` is waived";
}

// The last resort costs a set-up for each load, and varies what `reuse` does too.
void add_reloads(Lab& lab, const std::vector<Tick>& many, Trials& trials) {
  Trial reloads = lab.baseline_trial();
  reloads.variation.reload_ticks = many;
  reloads.overlaps = CheckId::kReuse;
  if (lab.scenario().skips.contains(check_name(CheckId::kReuse)) ||
      lab.description().skips.contains(check_name(CheckId::kReuse))) {
    locate_with_reloads(lab, std::move(reloads), trials);
  } else {
    trials.list.push_back(std::move(reloads));
    trials.summary += fmt::format(", and {} in fresh instances", many.size());
  }
}

// The save hook may put each save off, and may agree only early in the match.
std::vector<Checkpoint> saves_for_restarts(Lab& lab, const std::vector<Tick>& few) {
  for (const auto& ticks : {few, std::vector<Tick>{0}}) {
    std::vector<Checkpoint> saves = lab.checkpoints(ticks);
    std::erase_if(saves, [&](const Checkpoint& save) { return save.tick >= lab.scenario().ticks; });
    if (!saves.empty()) return saves;
  }
  return {};
}

Trials plan_restore(Lab& lab) {
  if (std::string reason = missing_hook(lab, {Hook::kSave, Hook::kLoad}); !reason.empty())
    return {{}, reason};
  const std::vector<Tick> many = ticks_to_sample(lab, saves_to_try(lab), 2);
  // A load would undo whatever the save itself changed. This comes first, as it spoils later saves too.
  Trials trials{{lab.baseline_trial()}};
  trials.list.back().variation.save_ticks = many;
  const std::vector<Tick> few = ticks_to_sample(lab, std::max(kRestarts, lab.runs_wanted()), 1);
  std::vector<Tick> all;
  std::ranges::set_union(many, few, std::back_inserter(all));
  const std::optional<Loads> loads =
      lab.description().revision >= 1 ? std::optional(load_many(lab, all, few, true)) : std::nullopt;
  trials.summary = counted(many.size(), "save") + "; ";
  // A fork of a process that has only been set up is as good as a fresh one.
  if (loads && loads->agreed && loads->count > 0) {
    trials.summary +=
        fmt::format("{} in copies of a fresh process, {} of them run to the end",
                    counted(loads->count, "load"), std::min<std::size_t>(few.size(), loads->count));
    if (lab.description().has_complete_saves) add_late_joins(lab, saves_for_restarts(lab, few), trials);
    return trials;
  }
  const std::vector<Checkpoint> saves = saves_for_restarts(lab, few);
  if (saves.empty()) return {{}, kNeverSaves};
  for (const Checkpoint& save : saves) trials.list.push_back(restart_from(lab, save));
  trials.summary += counted(saves.size(), "load") + " in fresh processes";
  if (!loads || !judge_loads(lab, *loads, many, trials)) add_reloads(lab, many, trials);
  add_late_joins(lab, saves, trials);
  return trials;
}

void narrow_restore(Lab& lab, Trial& failed, Diagnosis& diagnosis) {
  if (failed.variation.set_up_for.differs()) return narrow_late_join(lab, failed, diagnosis);
  if (failed.start) return;
  if (!failed.variation.save_ticks.empty()) {
    narrow_ticks(lab, failed, &Variation::save_ticks);
    diagnosis.cause.kind = Cause::Kind::kSaveChangesState;
    return;
  }
  const Tick tick = narrow_ticks(lab, failed, &Variation::reload_ticks);

  // A fresh process rules out what the earlier instances left behind.
  for (Trial& restart : restart_trials(lab, {tick})) {
    if (!lab.run(restart).agrees()) failed = std::move(restart);
  }
}

// A static that is not saved outlives a fresh instance, so only a fresh process at the right moment misses
// it.
std::vector<Trial> restart_near_rollback(Lab& lab, const Trial& rollback, Tick diverged) {
  const Tick saved = *rollback.variation.rollback_ticks.rbegin();
  const std::set<Tick> ticks{saved, saved + 1, saved + rollback.variation.rollback_depth,
                             std::max<Tick>(diverged, 1) - 1, diverged};
  return restart_trials(lab, {ticks.begin(), ticks.end()});
}

}  // namespace

extern const Check kRestoreCheck = {.id = CheckId::kRestore,
                                    .plan = plan_restore,
                                    .narrow = narrow_restore,
                                    .prompted_by = CheckId::kRollback,
                                    .look_closer = restart_near_rollback};

}  // namespace sametick::harness
