// A check is a list of trials that must all give the baseline's trace.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/result.hpp"
#include "launch/launch.hpp"

namespace sametick::harness {

struct Description;

struct Trial {
  std::string varied;  // In words: "the wall clock ran 1000 times as fast".
  Variation variation;
  std::optional<Checkpoint> start;
  std::vector<std::string> command;  // Another build; or empty.
  // A check whose factor this trial cannot help varying too. If it fails alike, it is the cause.
  std::string overlaps;
  bool is_essential = false;  // If it has no effect, the check is skipped, whatever the others show.
  Tick show_interval = 0;     // Above 0: the state is shown only so often, and on the last tick.
  bool shows_twice = false;
  std::optional<Tick> last_tick;  // If the trial ends before the scenario does.
};

struct TrialRun {
  std::optional<Tick> diverged;       // The first tick that differs from the baseline's.
  std::optional<RunFailure> failure;  // Why it did not finish.
  Reply reply;
  [[nodiscard]] bool agrees() const { return !diverged && !failure; }
};

// What came of loading many saves in a process that was set up once.
struct Loads {
  bool were_forked = false;  // Each went into a forked copy of that process, and not into its one instance.
  bool agreed = false;
  std::optional<Checkpoint> suspect;  // The save after which a tick differed, or the run failed.
};

// What a check may ask about one scenario. The baseline has run, and is stable.
class Lab {
 public:
  virtual ~Lab() = default;
  [[nodiscard]] virtual const Scenario& scenario() const = 0;
  [[nodiscard]] virtual const Description& description() const = 0;
  // The variation to start each trial from.
  [[nodiscard]] virtual const Variation& baseline() const = 0;
  [[nodiscard]] virtual const Reply& baseline_reply() const = 0;
  // `repeat` makes so many runs, and a check that takes samples takes no fewer.
  [[nodiscard]] virtual std::uint32_t runs_wanted() const = 0;
  [[nodiscard]] virtual const std::vector<std::vector<std::string>>& other_builds() const = 0;
  // Runs until it first differs from the baseline.
  virtual TrialRun run(const Trial& trial, bool name_callers = false) = 0;
  // The baseline's saves at these ticks.
  virtual std::vector<Checkpoint> checkpoints(const std::vector<Tick>& ticks) = 0;
  // Loads a save of each of these ticks, and runs on to the next.
  virtual Loads load_many(const std::vector<Tick>& ticks, bool may_fork) = 0;
};

struct Trials {
  std::vector<Trial> list;  // Empty: the check is skipped.
  std::string summary;      // What the list covers; or why it is empty.
};

struct Check {
  const char* name = nullptr;
  // Optional. What the guilty system then depends on, unless `narrow` finds a better cause.
  const char* dependence = nullptr;
  const char* why = nullptr;   // Why that kind of thing happens.
  const char* help = nullptr;  // How it is usually fixed.
  Trials (*plan)(Lab& lab) = nullptr;
  // Optional. Why a trial that agreed proves nothing, or nothing if it does. If none proves anything, the
  // check is skipped.
  std::string (*had_no_effect)(const Lab& lab, const Trial& trial, const Reply& reply) = nullptr;
  // Optional. Narrows the trial that failed to a smallest one that still does, which is then located, and
  // says what it learnt: the finding's cause, callers or systems, or better help.
  void (*narrow)(Lab& lab, Trial& failed, Finding& finding) = nullptr;
  // Optional. A less specific check, and the trials that tell whether its failure is really this one's.
  const char* prompted_by = nullptr;
  std::vector<Trial> (*look_closer)(Lab& lab, const Trial& its_failed, Tick diverged) = nullptr;
  bool portable_only = false;
  bool counts_every_run = false;  // Goes on after a failed trial.
};

}  // namespace sametick::harness
