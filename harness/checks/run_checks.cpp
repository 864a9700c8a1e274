#include "checks/run_checks.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/text.hpp"
#include "checks/causes.hpp"
#include "checks/frame_writers.hpp"
#include "checks/shared_runs.hpp"
#include "compare/compare.hpp"
#include "explain/kept_traces.hpp"

namespace sametick::harness {
namespace {

// A pinned trial is blamed only if it fails this often again. Otherwise a simulation that is wrong in one run
// of ten, whatever we pin, would be blamed on whichever checks it happened to hit.
constexpr int kConfirmations = 3;
// Before a failure that comes and goes is blamed on a check, so many more baselines must agree.
constexpr std::uint32_t kSteadyBaselines = 30;
// For a rare failure, they are as many as would show it this often at the rate that was counted, up to a
// limit.
constexpr std::uint32_t kExpectedShowings = 14;
constexpr std::uint32_t kSteadyBaselinesMax = 300;

// No check is to blame for this.
struct BaselineFailure : RunFailure {
  explicit BaselineFailure(const RunFailure& failure) : RunFailure(failure) {}
};

struct CheckInProgress {
  const Check* check = nullptr;
  Trials trials;
  std::vector<std::optional<RecordedRun>> runs;
  std::atomic<std::size_t> first_failed = SIZE_MAX;
  CheckResult result;
  std::vector<std::string> needed_checks;  // If the failed trial is a combination of theirs.

  // The failed trial, once it has been narrowed and confirmed.
  [[nodiscard]] const std::optional<Trial>& located() const { return result.finding.diagnosis.trial; }
};

bool is_left_to_chance(const Trial& trial) {
  return is_placed_by_chance(trial) || trial.variation.workers > 1 || !trial.command.empty();
}

std::uint64_t digest_at_divergence(const RecordedRun& run) {
  if (!run.diverged) return 0;
  const auto trace = open_trace(run.trace_path, {.state = false});
  const TickRecord* record = trace->next();
  while (record != nullptr && record->tick < *run.diverged) record = trace->next();
  SAMETICK_ASSERT(record != nullptr);
  return *record->digest;
}

// Counts the runs that differ from the baseline; or, if the baseline is itself the odd one, from the
// majority.
std::uint32_t count_odd_runs(const std::vector<std::optional<RecordedRun>>& runs, bool is_baseline_stable) {
  std::map<std::pair<std::optional<Tick>, std::uint64_t>, std::uint32_t> alike;
  std::uint32_t failed = 0;
  std::uint32_t most_alike = 0;
  for (const std::optional<RecordedRun>& run : runs) {
    if (run->agrees()) continue;
    ++failed;
    most_alike = std::max(most_alike, ++alike[{run->diverged, digest_at_divergence(*run)}]);
  }
  const bool is_baseline_odd = !is_baseline_stable && most_alike * 2 > runs.size();
  return is_baseline_odd ? static_cast<std::uint32_t>(runs.size()) - most_alike : failed;
}

class CheckRunner {
 public:
  CheckRunner(Lab& lab, const std::vector<const Check*>& checks, Workers& workers)
      : lab_(lab), workers_(workers), checks_(checks.size()) {
    for (std::size_t index = 0; index < checks.size(); ++index) {
      checks_[index].check = checks[index];
      checks_[index].result.id = checks[index]->id;
    }
  }

  CheckOutcomes run(const std::optional<OddRun>& odd_run) {
    if (!lab_.has_been_repeated() || odd_run) confirm_baseline();
    if (odd_run) note_instability(odd_run->trial, odd_run->run);
    workers_.for_each(checks_.size(),
                      [&](std::size_t index) { guarded(checks_[index], &CheckRunner::plan); });
    run_trials();
    const auto has_failed = [](const CheckInProgress& each) { return each.first_failed != SIZE_MAX; };
    if (!is_unstable_ && std::ranges::any_of(checks_, has_failed)) confirm_baseline();
    workers_.for_each(checks_.size(),
                      [&](std::size_t index) { guarded(checks_[index], &CheckRunner::conclude); });
    // Only now, as a run that failed alone is better evidence of a fault that comes by chance.
    for (auto& [index, failed] : failed_together_) blame_combination(failed.first, failed.second);
    for (CheckInProgress& each : checks_) guarded(each, &CheckRunner::look_closer);
    for (CheckInProgress& each : checks_) defer_to_overlap(each);
    judge_odd_hasty_run();
    // An odd baseline may repeat by chance, and be found out only while the failures are confirmed.
    for (CheckInProgress& each : checks_) {
      if (is_unstable_ && each.check->counts_every_run && has_failed(each))
        each.result.failed_runs = count_odd_runs(each.runs, false);
    }
    CheckOutcomes outcomes{.unstable = std::move(unstable_)};
    for (CheckInProgress& each : checks_) outcomes.results.push_back(std::move(each.result));
    return outcomes;
  }

 private:
  void confirm_baseline() {
    const RecordedRun again = lab_.run(lab_.baseline_trial());
    if (again.failure && !again.diverged) throw BaselineFailure(*again.failure);
    if (again.diverged) note_instability(lab_.baseline_trial(), again);
  }

  // A run that loaded a save, or that failed, may not show where chance came in. A second baseline does.
  RecordedRun clearest_odd_run(const Trial& trial, const RecordedRun& run) {
    if (run.diverged && !trial.start && trial.variation.reload_ticks.empty()) return run;
    for (std::uint32_t tries = 0; tries < kSteadyBaselines + lab_.runs_wanted(); ++tries) {
      RecordedRun again = lab_.run(lab_.baseline_trial());
      if (again.diverged) return again;
      if (again.failure) break;
    }
    return run;
  }

  void note_instability(const Trial& trial, const RecordedRun& odd) {
    if (is_unstable_.exchange(true)) return;
    const RecordedRun run = clearest_odd_run(trial, odd);
    Finding finding{.name_a = "one run", .name_b = "another"};
    if (run.diverged) {
      // The trial's variation has been cleared of blame, so the run counts as a second baseline.
      RecordedRun second = run;
      second.source = lab_.baseline().source;
      second.plan = lab_.plan_for(lab_.baseline_trial());
      second.plan.start = run.plan.start;
      lab_.explain_divergence(second, finding);
    } else {
      lab_.explain_crash(trial, *run.failure, finding);
    }
    unstable_ = std::move(finding);
  }

  CheckInProgress* find_failed(std::optional<CheckId> id) {
    for (CheckInProgress& each : checks_) {
      if (each.result.id == id && each.result.status == Status::kFail) return &each;
    }
    return nullptr;
  }

  void defer_to_overlap(CheckInProgress& each) {
    const CheckInProgress* other = each.located() ? find_failed(each.located()->overlaps) : nullptr;
    if (other != nullptr && is_same_fault(other->result.finding, each.result.finding))
      each.result.explained_by = other->result.id;
  }

  void look_closer(CheckInProgress& each) {
    if (each.check->look_closer == nullptr || each.result.status == Status::kSkipped || is_unstable_) return;
    CheckInProgress* other = find_failed(each.check->prompted_by);
    if (other == nullptr || !other->located() || !other->result.finding.divergence) return;
    const bool has_failed = each.result.status == Status::kFail;
    if (has_failed && is_same_fault(each.result.finding, other->result.finding)) return;
    for (Trial& trial :
         each.check->look_closer(lab_, *other->located(), other->result.finding.divergence->tick)) {
      RecordedRun run = lab_.run(trial);
      if (run.agrees()) continue;
      other->result.explained_by = each.result.id;
      if (has_failed) return;
      each.first_failed = each.runs.size();
      each.trials.list.push_back(std::move(trial));
      each.runs.emplace_back(std::move(run));
      each.result = {.id = each.result.id, .prompted_by = other->result.id};
      return conclude(each);
    }
  }

  // A run that fails while a check prepares or narrows its trials fails that check, and no other.
  void guarded(CheckInProgress& each, void (CheckRunner::*part)(CheckInProgress&)) {
    try {
      (this->*part)(each);
    } catch (const BaselineFailure&) {
      throw;
    } catch (const SavingFailure& failure) {
      each.result.status = Status::kFail;
      lab_.explain_crash(failure.trial, failure, each.result.finding);
    } catch (const RunFailure& failure) {
      each.result.status = Status::kFail;
      each.result.finding.message = failure.what();
      each.result.finding.crash = crash_of(failure);
    }
  }

  void plan(CheckInProgress& each) {
    if (is_unstable_ && !each.check->counts_every_run) return;
    each.trials = each.check->plan(lab_);
    each.runs.resize(each.trials.list.size());
    for (auto& [index, run] : each.trials.done) record(each, index, std::move(run));
  }

  CheckInProgress& check_of(const PlannedTrial& planned) {
    return *std::ranges::find(checks_, planned.check,
                              [](const CheckInProgress& each) { return each.result.id; });
  }

  void record(CheckInProgress& each, std::size_t trial, RecordedRun run) {
    const std::scoped_lock lock(recording_);
    if (!run.agrees() && trial < each.first_failed) each.first_failed = trial;
    each.runs[trial] = std::move(run);
  }

  void run_alone(const PlannedTrial& planned) {
    CheckInProgress& each = check_of(planned);
    if (planned.index < each.first_failed || each.check->counts_every_run)
      record(each, planned.index, lab_.run_quickly(*planned.trial));
  }

  void run_together(std::size_t index, const SharedRun& shared) {
    const RecordedRun run = lab_.run_quickly(combined_trial(shared));
    // A setting that had no effect is only its own check's concern.
    if (run.agrees() && run.reply.shim.ineffective.empty()) {
      for (const PlannedTrial& planned : shared) record(check_of(planned), planned.index, run);
      return;
    }
    for (const PlannedTrial& planned : shared) run_alone(planned);
    const std::scoped_lock lock(recording_);
    if (!run.agrees() && !run.has_hung()) failed_together_.emplace(index, std::pair(shared, run));
  }

  void run_trials() {
    std::vector<PlannedTrial> all;
    for (const CheckInProgress& each : checks_) {
      for (std::size_t index = 0; index < each.runs.size(); ++index) {
        if (!each.runs[index]) all.push_back({each.result.id, index, &each.trials.list[index]});
      }
    }
    // The first release would ignore some of what a shared run asks.
    std::vector<SharedRun> runs = share_runs(all);
    if (lab_.description().revision < 2 && !lab_.options().launcher.program) {
      runs.clear();
      for (const PlannedTrial& planned : all) runs.push_back({planned});
    }
    workers_.for_each(runs.size(), [&](std::size_t index) {
      runs[index].size() == 1 ? run_alone(runs[index].front()) : run_together(index, runs[index]);
      if (lab_.options().on_progress) lab_.options().on_progress(1.0 / static_cast<double>(runs.size()));
    });
  }

  // If none of its checks has failed alone, the first that the failure needs gets it as one more trial.
  void blame_combination(SharedRun& shared, RecordedRun& run) {
    const auto has_failed = [&](const PlannedTrial& planned) {
      return check_of(planned).result.status > Status::kSkipped;
    };
    if (is_unstable_ || std::ranges::any_of(shared, has_failed)) return;
    if (!comes_back(combined_trial(shared))) return note_instability(combined_trial(shared), run);
    for (std::size_t index = shared.size(); index-- > 0 && shared.size() > 2;) {
      SharedRun fewer = shared;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      RecordedRun again = lab_.run(combined_trial(fewer));
      if (again.agrees()) continue;
      shared = std::move(fewer);
      run = std::move(again);
    }
    CheckInProgress& each = check_of(shared.front());
    Trial trial = combined_trial(shared);
    for (const PlannedTrial& planned : shared) each.needed_checks.emplace_back(check_name(planned.check));
    each.trials.list.push_back(std::move(trial));
    each.runs.emplace_back();
    record(each, each.runs.size() - 1, std::move(run));
    each.result = {.id = each.result.id};
    confirm_baseline();
    guarded(each, &CheckRunner::conclude);
  }

  // If no check explains it, runs differ for a reason that only the C library's heap or a dirty stack brings
  // out, or by chance.
  void judge_odd_hasty_run() {
    const std::optional<OddRun> odd = lab_.odd_hasty_run();
    const auto is_failed = [](const CheckInProgress& each) { return each.result.status == Status::kFail; };
    if (!odd || is_unstable_ || std::ranges::any_of(checks_, is_failed)) return;
    for (CheckInProgress& each : checks_) {
      if (each.result.id != CheckId::kThreads || odd->trial.variation.workers <= 1) continue;
      each.result = {.id = each.result.id};
      each.trials.list.push_back(odd->trial);
      each.runs.emplace_back();
      record(each, each.runs.size() - 1, odd->run);
      return guarded(each, &CheckRunner::conclude);
    }
    note_instability(odd->trial, odd->run);
  }

  void conclude_agreement(CheckInProgress& each) {
    std::string reason = each.trials.summary;
    for (std::size_t trial = 0; trial < each.runs.size(); ++trial) {
      const auto had_no_effect = each.check->had_no_effect;
      const std::string why = had_no_effect != nullptr
                                  ? had_no_effect(lab_, each.trials.list[trial], each.runs[trial]->reply)
                                  : "";
      if (why.empty()) ++each.result.runs;
      if (!why.empty()) reason = why;
      if (!why.empty() && each.trials.list[trial].is_essential) {
        each.result.runs = 0;
        break;
      }
    }
    each.result.status = each.result.runs > 0 ? Status::kPass : Status::kSkipped;
    if (each.result.runs > 0) {
      each.result.covered =
          each.trials.summary + (each.result.runs < each.runs.size() ? "; but " + reason : "");
    }
    const auto postponed = [](const std::optional<RecordedRun>& run) {
      return run->reply.postponed_saves > 0;
    };
    if (each.result.runs > 0 && std::ranges::any_of(each.runs, postponed))
      each.result.covered += "; fewer, as the save hook said \"not now\" on some ticks";
    if (each.result.runs == 0) each.result.reason = reason;
  }

  bool comes_back(const Trial& trial) {
    for (int again = 0; again < kConfirmations; ++again) {
      if (lab_.run(trial).agrees()) return false;
    }
    return true;
  }

  // Returns whether the failure is due to this trial, and is not one that any run may have.
  bool confirm_chance(CheckInProgress& each, const Trial& trial) {
    const CheckResult& result = each.result;
    const bool is_rare = result.failed_runs > 0 && 2 * result.failed_runs < result.runs;
    if (!trial.command.empty() || (!is_rare && comes_back(trial))) return true;
    const std::uint32_t baselines =
        std::clamp(is_rare ? kExpectedShowings * result.runs / result.failed_runs : 0, kSteadyBaselines,
                   kSteadyBaselinesMax);
    for (std::uint32_t again = 0; again < baselines && !is_unstable_; ++again) confirm_baseline();
    if (!each.check->counts_every_run) {
      each.result.finding.diagnosis.notes.push_back({Note::Kind::kComesAndGoes});
      each.result.failed_runs = 1;
    }
    return !is_unstable_;
  }

  void conclude(CheckInProgress& each) {
    if (each.result.status == Status::kFail) return;
    if (each.first_failed == SIZE_MAX) return conclude_agreement(each);
    CheckResult& result = each.result;
    const bool counts = each.check->counts_every_run;
    result.status = Status::kFail;
    result.runs = static_cast<std::uint32_t>(counts ? each.runs.size() : each.first_failed + 1);
    result.failed_runs = counts ? count_odd_runs(each.runs, true) : 0;
    Trial trial = each.trials.list[each.first_failed];
    RecordedRun run = *each.runs[each.first_failed];
    if (is_unstable_) return;
    // Each further run that hangs would cost a timeout.
    const bool hung = run.has_hung();
    if (!hung && !is_left_to_chance(trial) && !comes_back(trial)) return note_instability(trial, run);
    result.finding = {.name_a = "baseline", .name_b = "varied"};
    if (each.check->narrow != nullptr && !hung && each.needed_checks.empty()) narrow(each, trial, run);
    if (!each.needed_checks.empty())
      result.finding.diagnosis.notes.push_back({Note::Kind::kOnlyTogether, each.needed_checks});
    if (!is_left_to_chance(trial)) result.failed_runs = 0;  // A count would suggest that it is.
    if (!hung && is_left_to_chance(trial) && !confirm_chance(each, trial)) return;
    result.finding.diagnosis.trial = trial;
    if (run.diverged) return locate(each, trial, run);
    lab_.explain_crash(trial, *run.failure, result.finding);
    if (!trial.command.empty()) refuse_unfit_build(trial, result);
  }

  // A build that cannot even set the simulation up has not diverged.
  void refuse_unfit_build(const Trial& trial, CheckResult& result) {
    const auto refuse = [&](Status status, const std::exception& error) {
      result.status = status;
      result.finding = {.message = "in the build `" + shell_line(trial.command) + "`: " + error.what()};
    };
    try {
      static_cast<void>(describe(lab_.source_for(trial).launcher, lab_.scenario()));
    } catch (const InputError& error) {
      refuse(Status::kBadInput, error);
    } catch (const RunError& error) {
      refuse(Status::kBroken, error);
    }
  }

  void narrow(CheckInProgress& each, Trial& trial, RecordedRun& run) {
    Trial narrowed = trial;
    Diagnosis diagnosis;
    each.check->narrow(lab_, narrowed, diagnosis);
    if (narrowed.variation != trial.variation) {
      RecordedRun again = lab_.run(narrowed);
      if (again.agrees()) return;
      run = std::move(again);
    }
    trial = std::move(narrowed);
    each.result.finding.diagnosis = std::move(diagnosis);
  }

  void locate(CheckInProgress& each, const Trial& trial, const RecordedRun& run) {
    Finding& finding = each.result.finding;
    if (!trial.command.empty()) {
      finding.name_a = "this build";
      finding.name_b = "the other";
    }
    if (!lab_.explain_divergence(run, finding)[0].came_back) return note_instability(trial, run);
    blame_frame_writers(lab_.description(), trial.variation, finding);
    if (!trial.command.empty()) return compare_builds(trial, finding);
    // A binding chooses its fields from the values that set-up leaves, so a fault there can change them.
    const std::vector<std::string> changes =
        schema_changes(lab_.description().schema, open_trace(run.trace_path)->header().schema);
    if (!changes.empty()) finding.notes.push_back("in the varied run, " + in_words(changes));
  }

  void compare_builds(const Trial& trial, Finding& finding) {
    const Description other = describe(lab_.source_for(trial).launcher, lab_.scenario());
    finding.builds = build_differences(lab_.description().build, other.build);
    const std::vector<std::string> changes = schema_changes(lab_.description().schema, other.schema);
    if (changes.empty()) return;
    if (finding.divergence->state.empty()) {
      finding.diagnosis.cause = {Cause::Kind::kBuildsDifferInSchema, changes};
      return;
    }
    for (const std::string& change : changes) finding.notes.push_back("in the other build, " + change);
  }

  Lab& lab_;
  Workers& workers_;
  std::vector<CheckInProgress> checks_;
  std::mutex recording_;
  std::map<std::size_t, std::pair<SharedRun, RecordedRun>> failed_together_;  // In the order of the plan.
  std::atomic<bool> is_unstable_ = false;
  std::optional<Finding> unstable_;
};

}  // namespace

CheckOutcomes run_checks(Lab& lab, const std::vector<const Check*>& checks, Workers& workers,
                         const std::optional<OddRun>& odd_run) {
  return CheckRunner(lab, checks, workers).run(odd_run);
}

}  // namespace sametick::harness
