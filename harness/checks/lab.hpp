#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "explain/explain.hpp"
#include "launch/describe.hpp"

namespace sametick::harness {

struct LabOptions {
  Launcher launcher;
  std::uint32_t runs = 3;
  std::vector<std::vector<std::string>> other_builds;
  bool pictures = false;
  bool still_clock = false;                       // The baseline's, as in shim::Settings.
  std::function<void()> on_run;                   // Called before each trial, from any thread.
  std::function<void(double share)> on_progress;  // Likewise, when this share of a scenario is done.
};

// A pinned run that differed from the baseline for no reason that its check could find.
struct OddRun {
  Trial trial;
  RecordedRun run;
};

// The run that was to give a check its saves has failed.
struct SavingFailure : RunFailure {
  SavingFailure(const RunFailure& failure, Trial same) : RunFailure(failure), trial(std::move(same)) {}
  Trial trial;  // It saves at the same ticks.
};

// Whether the system, and not the trial, decides where the program lies in memory.
[[nodiscard]] bool is_placed_by_chance(const Trial& trial);

// One scenario's baseline, and the trials that are held against it. Trials may run from several threads.
class Lab {
 public:
  // Runs the baseline, and throws if that fails.
  Lab(const Prepared& prepared, const LabOptions& options, ScratchTraces& scratch);

  [[nodiscard]] const Scenario& scenario() const { return prepared_.scenario; }
  [[nodiscard]] const Description& description() const { return prepared_.description; }
  [[nodiscard]] const LabOptions& options() const { return options_; }
  [[nodiscard]] ScratchTraces& scratch() const { return scratch_; }
  // `repeat` makes so many runs, and a check that takes samples takes no fewer.
  [[nodiscard]] std::uint32_t runs_wanted() const { return options_.runs; }

  // Its trace has system digests, unless they would cost much.
  [[nodiscard]] const RecordedRun& baseline() const { return baseline_; }
  [[nodiscard]] const Digests& digests() const { return digests_; }
  // A trial that varies nothing yet.
  [[nodiscard]] Trial baseline_trial() const { return {.variation = baseline_.plan.variation}; }
  [[nodiscard]] Plan plan_for(const Trial& trial) const;
  [[nodiscard]] Source source_for(const Trial& trial) const;
  // Makes the run stop, with its state, where it first differs from the baseline.
  void expect_baseline(Plan& plan) const;

  // Runs until the trial first differs from the baseline. Its trace is kept only if it does.
  RecordedRun run(const Trial& trial, bool name_callers = false);
  // The same result, sooner if the run agrees: it is first made in haste (see shim::Settings::is_hasty).
  RecordedRun run_quickly(const Trial& trial);
  // Only if `memory` and `address` will be checked, as their faults can make any hasty run go wrong.
  void allow_haste() { may_hurry_ = true; }
  // Nothing if haste is not allowed, or a hasty run has gone wrong before.
  [[nodiscard]] std::optional<Trial> in_haste(Trial trial) const;
  // A hasty run that went wrong, although its trial then agreed.
  [[nodiscard]] std::optional<OddRun> odd_hasty_run();
  // Whether a pinned run other than the baseline has given all of its digests.
  [[nodiscard]] bool has_been_repeated() const { return has_been_repeated_; }
  // Makes the baseline run again exactly as at first, when it showed the state after every phase too.
  [[nodiscard]] bool baseline_repeats();
  // The baseline's saves at these ticks. Throws a SavingFailure.
  std::vector<Checkpoint> checkpoints(const std::vector<Tick>& ticks);

  // Fills in where a run that diverged first differs from the baseline, and the traces to keep.
  std::array<Evidence, 2> explain_divergence(const RecordedRun& run, Finding& finding);
  // Likewise for a trial that crashed, hung or failed.
  void explain_crash(const Trial& trial, const RunFailure& failure, Finding& finding);

 private:
  [[nodiscard]] bool can_afford_systems() const;
  [[nodiscard]] std::optional<Checkpoint> known_save_before(Tick tick);

  const Prepared& prepared_;
  const LabOptions& options_;
  ScratchTraces& scratch_;
  RecordedRun baseline_;
  Digests digests_;
  std::atomic<bool> may_hurry_ = false;
  std::atomic<bool> has_been_repeated_ = false;
  std::mutex mutex_;
  std::optional<OddRun> odd_hasty_run_;
  std::once_flag has_tried_saving_;
  std::vector<Checkpoint> known_saves_;  // Of a long baseline, ascending.
};

}  // namespace sametick::harness
