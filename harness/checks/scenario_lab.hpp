#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "checks/check.hpp"
#include "launch/describe.hpp"

namespace sametick::harness {

struct LabOptions {
  Launcher launcher;
  std::uint32_t runs = 3;
  std::vector<std::vector<std::string>> other_builds;
  bool pictures = false;
  std::function<void()> on_run;                   // Called before each trial, from any thread.
  std::function<void(double share)> on_progress;  // Likewise, when this share of a scenario is done.
};

// A trial's run, with the evidence that it left.
struct KeptRun : TrialRun {
  std::optional<std::uint64_t> digest;  // At the tick that diverged.
  std::string trace_path;               // Kept only if it diverged.
};

// A pinned run that differed from the baseline for no reason that its check could find.
struct OddRun {
  Trial trial;
  KeptRun run;
};

// Whether the system, and not the trial, decides where the program lies in memory.
[[nodiscard]] bool is_placed_by_chance(const Trial& trial);

// One scenario's baseline, and the runs that are held against it. Trials may run from several threads.
class ScenarioLab final : public Lab {
 public:
  // Runs the baseline, and throws if that fails.
  ScenarioLab(const Prepared& prepared, const LabOptions& options);

  [[nodiscard]] const Scenario& scenario() const override { return prepared_.scenario; }
  [[nodiscard]] const Description& description() const override { return prepared_.description; }
  [[nodiscard]] const Variation& baseline() const override { return plan_.variation; }
  [[nodiscard]] const Reply& baseline_reply() const override { return reply_; }
  [[nodiscard]] std::uint32_t runs_wanted() const override { return options_.runs; }
  [[nodiscard]] const std::vector<std::vector<std::string>>& other_builds() const override {
    return options_.other_builds;
  }
  TrialRun run(const Trial& trial, bool name_callers) override { return run_and_keep(trial, name_callers); }
  std::vector<Checkpoint> checkpoints(const std::vector<Tick>& ticks) override;
  Loads load_many(const std::vector<Tick>& ticks, bool may_fork) override;

  KeptRun run_and_keep(const Trial& trial, bool name_callers = false);
  // Makes the baseline run again exactly as at first, when it showed the state after every phase too.
  [[nodiscard]] bool baseline_repeats();
  [[nodiscard]] Plan plan_for(const Trial& trial) const;
  [[nodiscard]] Launcher launcher_for(const Trial& trial) const;
  [[nodiscard]] Trial baseline_trial() const {
    return {"nothing: a second run with everything pinned", baseline()};
  }
  [[nodiscard]] const Digests& digests() const { return digests_; }
  // With system digests.
  [[nodiscard]] const std::string& baseline_path() const { return baseline_path_; }
  [[nodiscard]] const LabOptions& options() const { return options_; }
  [[nodiscard]] std::string scratch_path();

 private:
  void expect_baseline(Plan& plan, Tick first) const;

  const Prepared& prepared_;
  const LabOptions& options_;
  TempFolder scratch_;
  std::atomic<unsigned> scratch_files_ = 0;
  Plan plan_;
  std::string baseline_path_;
  Reply reply_;
  Digests digests_;
};

}  // namespace sametick::harness
