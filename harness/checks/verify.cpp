#include "checks/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "checks/catalog.hpp"
#include "checks/causes.hpp"
#include "checks/golden.hpp"
#include "checks/lint.hpp"
#include "checks/prerequisites.hpp"
#include "checks/run_checks.hpp"
#include "checks/runtime_trials.hpp"
#include "checks/show.hpp"
#include "checks/surroundings.hpp"
#include "explain/kept_traces.hpp"

namespace sametick::harness {
namespace {

// A job may have two runs going at once, and a varied heap takes more room than the baseline's.
constexpr std::uint64_t kBaselinesPerJob = 2;

void skip(CheckResult& check, std::string reason) {
  check = {.id = check.id, .status = Status::kSkipped, .reason = std::move(reason)};
}

// `libm` runs unless a scenario opts out, as one binary already differs between CPUs. `fpenv` is opt-in.
std::string why_not_portable_enough(const Check& check, std::optional<bool> portable) {
  if (!check.portable_only || portable == true) return {};
  if (portable == false) return "only one kind of machine has to agree (portable = false)";
  return check.id == CheckId::kLibm ? "" : "the scenario is not marked portable";
}

class Verifier {
 public:
  Verifier(const Prepared& prepared, const VerifyOptions& options, ScenarioResult& result)
      : prepared_(prepared), scenario_(prepared.scenario), options_(options), result_(result) {
    for (const std::string& name : check_names()) {
      if (options.checks.empty() || contains(options.checks, name))
        result.checks.push_back(admit(*check_named(name)));
    }
    result.left_out = local_names(scenario_.digested.value_or(prepared.description.schema));
    result.phases = prepared.description.phases;
    result.runtime = prepared.description.runtime;
  }

  void run(Workers& workers, ScratchTraces& scratch) {
    if (!check_schedule()) return skip_all_but(CheckId::kSchedule, "the schedule has errors");
    Lab lab(prepared_, options_.lab, scratch);
    workers.make_room_for(lab.baseline().reply.peak_memory_bytes * kBaselinesPerJob);
    result_.digest = lab.digests().chained();
    refuse_empty_state(lab.baseline().reply, scenario_);
    check_against_baseline(lab, workers);
    settle_status();
    if (blame_racing_clock(lab, workers, scratch)) return;
    if (options_.afterwards) options_.afterwards(lab, result_);
  }

 private:
  // Other threads move the pinned clock too. So a fault of the clock can make even pinned runs differ, or
  // fail every check whose variation changes the speed of a thread.
  bool may_clock_have_raced(const Lab& lab) {
    const CheckResult* clock = find(CheckId::kClock);
    if (options_.lab.still_clock || clock == nullptr || clock->waived ||
        baseline_calls(lab, shim::Source::kClock) == 0)
      return false;
    const bool has_other_cause = result_.causes != std::vector{clock->name()};
    return contains(result_.causes, kUnexplained) || (lab.baseline().reply.shim.threads_started > 0 &&
                                                      clock->status == Status::kFail && has_other_cause);
  }

  // Returns whether a second try, on a still clock, has found a fault of the clock, and has replaced the
  // result.
  bool blame_racing_clock(const Lab& lab, Workers& workers, ScratchTraces& scratch) {
    if (!may_clock_have_raced(lab)) return false;
    const std::string clock = check_name(CheckId::kClock);
    bool is_replaced = false;
    VerifyOptions again = options_;
    again.lab.still_clock = true;
    again.afterwards = [&](Lab& still, ScenarioResult& found) {
      if (!contains(found.causes, clock)) return;
      result_ = std::move(found);
      is_replaced = true;
      if (options_.afterwards) options_.afterwards(still, result_);
    };
    ScenarioResult second{
        .name = result_.name, .path = result_.path, .seed = result_.seed, .ticks = result_.ticks};
    try {
      Verifier(prepared_, again, second).run(workers, scratch);
    } catch (const RunError&) {  // NOLINT(bugprone-empty-catch): not every game can run on that clock.
    }
    return is_replaced;
  }

  [[nodiscard]] CheckResult admit(CheckId id) const {
    CheckResult check{.id = id};
    const std::string name = check.name();
    const auto& declined = prepared_.description.skips;
    if (id == CheckId::kRepeat && options_.always_repeat) return check;
    if (scenario_.skips.contains(name)) {
      skip(check, scenario_.skips.at(name));
      check.waived = true;
    } else if (declined.contains(name)) {
      skip(check, declined.at(name));
    }
    return check;
  }

  CheckResult* find(CheckId id) {
    const auto found = std::find_if(result_.checks.begin(), result_.checks.end(),
                                    [&](const CheckResult& check) { return check.id == id; });
    return found == result_.checks.end() ? nullptr : &*found;
  }

  // For a result that is reported although --checks left it out.
  CheckResult& find_or_add(CheckId id) {
    CheckResult* check = find(id);
    return check != nullptr ? *check : result_.checks.emplace_back(CheckResult{.id = id});
  }

  [[nodiscard]] bool is_waived(CheckId id) const { return scenario_.skips.contains(check_name(id)); }

  void check_against_baseline(Lab& lab, Workers& workers) {
    if (wanted(CheckId::kMemory) != nullptr && wanted(CheckId::kAddress) != nullptr) lab.allow_haste();
    std::optional<ShowResult> shown;
    if (CheckResult* check = wanted(CheckId::kShow)) *check = shown.emplace(check_show(lab, workers)).result;
    if (shown && shown->result.status == Status::kFail) return report_show_fault(lab, shown->result);
    CheckOutcomes outcomes =
        run_checks(lab, wanted_checks_with_trials(), workers, shown ? shown->odd_run : std::nullopt);
    if (outcomes.unstable && !shown && !is_waived(CheckId::kShow)) {
      const CheckResult show = check_show(lab, workers).result;
      if (show.status == Status::kFail) return report_show_fault(lab, show);
    }
    for (CheckResult& each : outcomes.results) *find(each.id) = std::move(each);
    if (outcomes.unstable)
      return report_instability(std::move(*outcomes.unstable), lab.baseline().reply.shim);
    if (CheckResult* check = wanted(CheckId::kExpect)) check_expectations(lab.baseline().reply, *check);
    if (CheckResult* check = wanted(CheckId::kGolden)) check_golden(lab, *check);
    check_activity(lab.baseline().reply);
    judge_nan(lab.baseline().reply.first_nan);
    explain_runtimes_use_of_clock(result_.runtime, result_.checks);
    for (const CheckId cause : name_causes(result_.checks)) result_.causes.emplace_back(check_name(cause));
    refuse_named_skips(lab.baseline());
    for (CheckResult& check : result_.checks) {
      if (check.status == Status::kSkipped && !check.waived) check.missing = missing_for(check.id, lab);
    }
  }

  CheckResult* wanted(CheckId id) {
    CheckResult* check = find(id);
    return check != nullptr && check->status != Status::kSkipped ? check : nullptr;
  }

  std::vector<const Check*> wanted_checks_with_trials() {
    std::vector<const Check*> checks;
    for (const Check* check : checks_with_trials()) {
      CheckResult* result = wanted(check->id);
      if (result == nullptr) continue;
      const std::string reason = why_not_portable_enough(*check, scenario_.portable);
      if (!reason.empty() && !contains(options_.required_checks, result->name())) {
        skip(*result, reason);
      } else {
        checks.push_back(check);
      }
    }
    return checks;
  }

  void skip_all_but(CheckId id, const std::string& reason) {
    for (CheckResult& check : result_.checks) {
      if (check.id != id && check.id != CheckId::kSchedule && !check.waived) skip(check, reason);
    }
    settle_status();
  }

  // Returns whether the simulation can run.
  bool check_schedule() {
    const auto findings = lint_schedule(prepared_.description);
    CheckResult* check = wanted(CheckId::kSchedule);
    if (!findings) {
      if (check != nullptr) skip(*check, "the simulation has no reorder hook, so its order is its own");
      return true;
    }
    Finding errors;
    for (const LintFinding& finding : *findings) {
      const std::string text = finding.fix.empty() ? finding.message : finding.message + "; " + finding.fix;
      if (finding.is_error && errors.message.empty()) {
        errors = {.message = finding.message, .help = finding.fix};
      } else if (finding.is_error) {
        errors.notes.push_back(text);
      } else if (check != nullptr) {
        result_.warnings.push_back(text);
      }
    }
    if (errors.message.empty()) {
      if (check != nullptr) check->covered = counted(findings->size(), "warning");
      return true;
    }
    find_or_add(CheckId::kSchedule) = {
        .id = CheckId::kSchedule, .status = Status::kFail, .finding = std::move(errors)};
    result_.causes = {check_name(CheckId::kSchedule)};
    return false;
  }

  // Runs in which nothing happens always agree, so no choice of checks lets them pass.
  void check_activity(const Reply& reply) {
    if (is_waived(CheckId::kActivity)) return;
    if (reply.state_changed) {
      if (CheckResult* check = find(CheckId::kActivity)) check->covered = "the state changes";
      return;
    }
    find_or_add(CheckId::kActivity) = {
        .id = CheckId::kActivity,
        .status = Status::kBadInput,
        .finding = {.message = fmt::format("the state never changes in {}, so the runs prove nothing",
                                           counted(scenario_.ticks, "tick")),
                    .help =
                        "see that the match starts, and that the show hook shows the live state; if standing "
                        "still is what this scenario tests, say so under [skip]: activity = \"why\""}};
  }

  void judge_nan(const std::string& first_nan) {
    if (first_nan.empty()) return;
    const std::string message =
        fmt::format("{} is NaN, and the bits of a NaN differ between CPUs", first_nan);
    const bool promises_every_cpu = scenario_.portable == true && !is_waived(CheckId::kFpenv) &&
                                    (find(CheckId::kFpenv) != nullptr || find(CheckId::kGolden) != nullptr);
    if (!promises_every_cpu || find_or_add(CheckId::kFpenv).status == Status::kFail)
      return result_.warnings.push_back(message);
    *find(CheckId::kFpenv) = {
        .id = CheckId::kFpenv,
        .status = Status::kFail,
        .finding = {
            .message = message,
            .wording = {.why = "0/0 and the like give a negative NaN on x86 and a positive one on ARM, so "
                               "the digests of this portable scenario would differ between them"},
            .help = "guard the division, root or logarithm that makes it, and mark a missing value in "
                    "another way"}};
  }

  void report_show_fault(Lab& lab, CheckResult show) {
    CheckResult guilty = blame_runtime_addresses(lab).value_or(std::move(show));
    const CheckId id = guilty.id;
    skip_all_but(id,
                 id == CheckId::kShow
                     ? "the show hook changes the simulation, and every other check relies on that hook"
                     : "the state depends on the identities of objects, which every other check moves too");
    if (guilty.finding.divergence) result_.change = change_in_words(*guilty.finding.divergence);
    find_or_add(id) = std::move(guilty);
    result_.causes = {check_name(id)};
    result_.verdict = Verdict::kNondeterministic;
  }

  void check_expectations(const Reply& reply, CheckResult& check) const {
    const auto applies = [&](const Expectation& each) {
      return each.tick <= scenario_.ticks && (each.every_run || prepared_.overridden.empty());
    };
    const auto count = std::count_if(scenario_.expectations.begin(), scenario_.expectations.end(), applies);
    if (scenario_.expectations.empty()) return skip(check, "the scenario has no expectation");
    if (count == 0) return skip(check, "this run changes " + prepared_.overridden);
    check.covered = counted(static_cast<std::uint64_t>(count), "expectation");
    for (const Reply::Unmet& unmet : reply.unmet) {
      const Expectation& expectation = scenario_.expectations.at(unmet.expectation);
      if (!applies(expectation)) continue;
      std::string text = fmt::format("{}:{}: at tick {}, {}", scenario_.path, expectation.line.number,
                                     expectation.tick, unmet.message);
      (check.status == Status::kFail ? check.finding.notes.emplace_back() : check.finding.message) =
          std::move(text);
      check.status = Status::kFail;
    }
  }

  void check_golden(Lab& lab, CheckResult& check) {
    if (!scenario_.golden) return skip(check, "the scenario has no golden");
    if (!prepared_.overridden.empty()) return skip(check, "this run changes " + prepared_.overridden);
    try {
      GoldenReview review = review_golden(lab, golden_path(options_, scenario_));
      if (!review.obstacle.empty()) return skip(check, review.obstacle);
      result_.verdict = review.verdict;
      result_.change = std::move(review.change);
      check.covered = counted(scenario_.ticks, "tick");
      if (review.verdict == Verdict::kUnchanged) return;
      check.status = Status::kFail;
      check.finding = std::move(review.finding);
    } catch (const InputError& damage) {
      check.status = Status::kBadInput;
      check.finding.message = damage.what();
    }
  }

  void report_instability(Finding finding, const ShimReport& shim) {
    skip_all_but(CheckId::kRepeat, "runs differ even when nothing is varied, so every check would fail");
    CheckResult& check = find_or_add(CheckId::kRepeat);
    if (check.failed_runs == 0) check = {.id = CheckId::kRepeat};
    check.status = Status::kFail;
    check.finding = std::move(finding);
    Diagnosis& diagnosis = check.finding.diagnosis;
    diagnosis.cause.kind = Cause::Kind::kUnexplained;
    if (!shim.unavailable.empty()) {
      diagnosis.cause.names = {shim.unavailable};
    } else if (shim.statics_wander) {
      diagnosis.notes.push_back({Note::Kind::kStaticsMoved});
    }
    result_.causes = {kUnexplained};
    result_.verdict = Verdict::kNondeterministic;
    if (check.finding.divergence) result_.change = change_in_words(*check.finding.divergence);
  }

  void refuse_named_skips(const RecordedRun& baseline) {
    std::vector<std::string> refusals;
    const auto is_skipped = [](const CheckResult& check) { return check.status == Status::kSkipped; };
    const bool has_nothing_run = std::all_of(result_.checks.begin(), result_.checks.end(), is_skipped);
    for (const CheckResult& check : result_.checks) {
      if (!is_skipped(check) || !(has_nothing_run || contains(options_.required_checks, check.name())))
        continue;
      // Calling no inexact function is the very thing that `libm` asks for.
      if (check.id == CheckId::kLibm && !check.waived && saw_no_inexact_maths(baseline.reply.shim) &&
          own_maths_in(baseline).empty())
        continue;
      refusals.push_back(fmt::format("`{}` had to be skipped: {}", check.name(), check.reason));
    }
    result_.error = join(refusals, "; ");
  }

  void settle_status() {
    result_.status = result_.error.empty() ? Status::kPass : Status::kBadInput;
    for (const CheckResult& check : result_.checks) {
      // A change that froze the game is a failure, and `git bisect` must not skip it as bad input.
      const bool is_secondary =
          check.id == CheckId::kActivity && !result_.causes.empty() && result_.verdict != Verdict::kMissing;
      if (check.status != Status::kSkipped && !is_secondary)
        result_.status = std::max(result_.status, check.status);
    }
  }

  const Prepared& prepared_;
  const Scenario& scenario_;
  const VerifyOptions& options_;
  ScenarioResult& result_;
};

void keep_ticks_before_crash(const Launcher& launcher, const Prepared& prepared, ScratchTraces& scratch,
                             Finding& finding) {
  try {
    if (auto trace =
            trace_before_crash({launcher}, baseline_plan(prepared.scenario), *finding.crash, {}, scratch))
      finding.leads.traces = {std::move(*trace)};
  } catch (const RunError&) {  // NOLINT(bugprone-empty-catch): the crash itself is what must be reported.
  } catch (const IoError&) {   // NOLINT(bugprone-empty-catch): likewise.
  }
}

}  // namespace

std::string golden_path(const VerifyOptions& options, const Scenario& scenario) {
  const std::string& folder = options.golden_folder;
  return fmt::format("{}{}{}.trace", folder, folder.ends_with('/') ? "" : "/", scenario.name);
}

ScenarioResult verify_scenario(const Scenario& file, const Overrides& overrides, const VerifyOptions& options,
                               Workers& workers) {
  const auto began = std::chrono::steady_clock::now();
  ScenarioResult result{.name = file.name,
                        .path = file.path,
                        .seed = overrides.seed.value_or(file.seed),
                        .ticks = overrides.ticks.value_or(file.ticks)};
  const auto give_up = [&](Status status, const std::exception& error) {
    result.status = status;
    result.error = error.what();
    result.checks.clear();
    result.causes.clear();
  };
  std::optional<ScratchTraces> scratch;
  std::optional<Prepared> prepared;
  std::vector<std::string> ignored;
  try {
    prepared = prepare(options.lab.launcher, file, overrides);
    ignored = leave_out(options.ignore, *prepared);
    Verifier(*prepared, options, result).run(workers, scratch.emplace());
  } catch (const InputError& error) {
    give_up(Status::kBadInput, error);
  } catch (const RunFailure& failure) {
    give_up(Status::kBroken, failure);
    result.error_tick = failure.tick;
    Finding& finding = result.baseline_failure;
    finding.crash = crash_of(failure);
    if (options.after_crash && prepared)
      keep_ticks_before_crash(options.lab.launcher, *prepared, *scratch, finding);
    if (options.after_crash) options.after_crash(result);
  } catch (const RunError& error) {
    give_up(Status::kBroken, error);
  }
  result.warnings.insert(result.warnings.end(), ignored.begin(), ignored.end());
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace sametick::harness
