#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/trials.hpp"
#include "protocol/description.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kRestarts = 8;

Trial restart_from(const Lab& lab, Checkpoint save) {
  Trial trial =
      trial_from_baseline(lab, fmt::format("saved at tick {}, and loaded in a fresh process", save.tick));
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

// Only a fresh process can convict: a fork or a used instance may fail for reasons of its own.
std::optional<Trial> convict(Lab& lab, const Loads& loads) {
  if (!loads.suspect) return std::nullopt;
  std::vector<Trial> trials = restart_trials(lab, {loads.suspect->tick});
  if (trials.empty() || trials.front().start->save != loads.suspect->save) {
    // An earlier load lost something that is saved but not shown, and the saves have passed that on.
    trials.push_back(restart_from(lab, *loads.suspect));
    trials.back().varied =
        fmt::format("saved and loaded at several ticks up to tick {}", loads.suspect->tick);
  }
  for (Trial& trial : trials) {
    if (!lab.run(trial).agrees()) return std::move(trial);
  }
  return std::nullopt;
}

// Returns false if neither forks nor one instance can stand in for fresh processes.
bool load_after_one_setup(Lab& lab, const std::vector<Tick>& ticks, Trials& trials) {
  if (lab.description().revision < 1) return false;
  for (const bool may_fork : {true, false}) {
    const Loads loads = lab.load_many(ticks, may_fork);
    if (loads.agreed) {
      trials.summary +=
          fmt::format(", and {} in {}", ticks.size(),
                      loads.were_forked ? "copies of a fresh process" : "one instance, latest first");
      return true;
    }
    if (std::optional<Trial> guilty = convict(lab, loads)) {
      trials.list.push_back(std::move(*guilty));
      return true;
    }
    if (!loads.were_forked) break;
  }
  return false;
}

// Whoever waives `reuse` has said that a second instance may go wrong, so it only shows where to look.
void scout_with(Lab& lab, Trial reloads, Trials& trials) {
  if (lab.run(reloads).agrees()) {
    trials.summary += fmt::format(", and {} in fresh instances", reloads.variation.reload_ticks.size());
    return;
  }
  const Tick tick = narrow_ticks(lab, reloads, &Variation::reload_ticks);
  for (Trial& restart : restart_trials(lab, {tick})) trials.list.push_back(std::move(restart));
  trials.summary += "; fresh instances failed, and do not count, as `reuse` is waived";
}

Trials plan_restore(Lab& lab) {
  if (std::string reason = missing_hook(lab, {"save", "load"}); !reason.empty()) return {{}, reason};
  const std::vector<Tick> many = telling_ticks(lab, saves_to_try(lab), 2);
  // A load would undo whatever the save itself changed. This comes first, as it spoils later saves too.
  Trials trials{{trial_from_baseline(lab, "saved at many ticks, and ran on")}};
  trials.list.back().variation.save_ticks = many;
  for (Trial& restart : restart_trials(lab, telling_ticks(lab, std::max(kRestarts, lab.runs_wanted()), 1)))
    trials.list.push_back(std::move(restart));
  trials.summary = fmt::format("{}; {} in fresh processes", counted(many.size(), "save"),
                               counted(trials.list.size() - 1, "load"));
  if (load_after_one_setup(lab, many, trials)) return trials;
  // The last resort costs a set-up for each load, and varies what `reuse` does too.
  Trial reloads = trial_from_baseline(lab, "saved and loaded at many ticks");
  reloads.variation.reload_ticks = many;
  reloads.overlaps = "reuse";
  if (lab.scenario().skips.contains("reuse") || lab.description().skips.contains("reuse")) {
    scout_with(lab, std::move(reloads), trials);
  } else {
    trials.list.push_back(std::move(reloads));
    trials.summary += fmt::format(", and {} in fresh instances", many.size());
  }
  return trials;
}

void narrow_saves(Lab& lab, Trial& failed, Finding& finding) {
  const Tick tick = narrow_ticks(lab, failed, &Variation::save_ticks);
  failed.varied = fmt::format("saved at {}tick {}, and ran on without loading",
                              failed.variation.save_ticks.size() > 1 ? "several ticks up to " : "", tick);
  finding.cause = "the save hook changes the simulation";
  finding.why =
      "a save that drains a queue, sorts a list or takes an id sends the host who saves another way than the "
      "players who do not";
  finding.help = "let the save only read, and work on a copy of whatever it must change";
}

void narrow_restore(Lab& lab, Trial& failed, Finding& finding) {
  if (failed.start) return;
  if (!failed.variation.save_ticks.empty()) return narrow_saves(lab, failed, finding);
  const Tick tick = narrow_ticks(lab, failed, &Variation::reload_ticks);
  failed.varied = fmt::format("saved at {}tick {}, and loaded in a fresh instance",
                              failed.variation.reload_ticks.size() > 1 ? "several ticks up to " : "", tick);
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

extern const Check kRestoreCheck = {
    .name = "restore",
    .dependence = "something that is neither shown as state nor brought back by the load",
    .why =
        "a save easily misses a cache, a solver's last result, a system's own member or the order of a "
        "container, so a player who joins late or loads a game goes another way",
    .help = "save it too, or derive it from saved state in the same way whether or not a load came before",
    .plan = plan_restore,
    .narrow = narrow_restore,
    .prompted_by = "rollback",
    .look_closer = restart_near_rollback};

}  // namespace sametick::harness
