#include "commands/shrink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/signals.hpp"
#include "checks/catalog.hpp"
#include "commands/leads.hpp"
#include "commands/output_guard.hpp"
#include "commands/reduce.hpp"
#include "compare/blame.hpp"
#include "scenario_file/scenario_file.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

// Nearly any scenario fails these, so the smallest one that does would say nothing.
bool is_about_the_file(std::optional<CheckId> check) {
  return check == CheckId::kGolden || check == CheckId::kExpect;
}

// What tells one crash from another, although it may come at another tick.
struct CrashKind {
  Crash::Kind kind;
  std::string system;
  SourceLocation place;  // The innermost with a line; or else the innermost.
  bool operator==(const CrashKind&) const = default;
};

// What must stay the same while the scenario shrinks.
struct Failure {
  std::optional<CheckId> check;  // None: the plain run does not finish.
  std::string system;
  Hook hook = Hook::kNone;
  std::optional<CrashKind> crash;
  bool is_unexplained = false;
  bool operator==(const Failure&) const = default;

  [[nodiscard]] std::string in_words() const {
    const std::string what = check ? fmt::format("fails `{}`", check_name(*check)) : "does not finish";
    const std::string where = blame_in_words(system, hook);
    return where.empty() ? what : what + " " + where;
  }
};

struct Outcome {
  Failure failure;
  Tick tick = 0;
  std::vector<std::string> checks;  // That it takes to show the failure.
};

std::optional<CrashKind> kind_of(const std::optional<Crash>& crash) {
  if (!crash) return std::nullopt;
  const auto frame =
      std::ranges::find_if(crash->stack, [](const SourceLocation& each) { return each.line > 0; });
  CrashKind kind{crash->kind, crash->system};
  if (!crash->stack.empty()) kind.place = frame != crash->stack.end() ? *frame : crash->stack.front();
  return kind;
}

std::optional<Outcome> outcome_of(const ScenarioResult& result) {
  if (result.status == Status::kBroken && result.error_tick)
    return Outcome{{.crash = kind_of(result.baseline_failure.crash)}, *result.error_tick};
  for (const CheckResult& check : result.checks) {
    if (check.status != Status::kFail || check.explained_by) continue;
    const std::optional<Divergence>& divergence = check.finding.divergence;
    if (!divergence) {
      return Outcome{
          {.check = check.id, .crash = kind_of(check.finding.crash)}, result.ticks, checks_to_rerun(check)};
    }
    return Outcome{{.check = check.id,
                    .system = divergence->system,
                    .hook = divergence->hook,
                    .is_unexplained = check.finding.diagnosis.cause.kind == Cause::Kind::kUnexplained},
                   divergence->tick,
                   checks_to_rerun(check)};
  }
  return std::nullopt;
}

ScenarioSize size_of(const Scenario& scenario) {
  ScenarioSize size{scenario.ticks - scenario.first_tick(), scenario.inputs.size(), scenario.edits.size()};
  size.first_tick = scenario.first_tick();
  for (const Edit& edit : scenario.edits) size.spawned += edit.kind == EditKind::kSpawn ? edit.count : 0;
  return size;
}

struct OutOfTime : std::exception {};

class Shrinker {
 public:
  Shrinker(Prepared prepared, const ShrinkOptions& options, Workers& workers, Shrunk& shrunk)
      : prepared_(std::move(prepared)),
        options_(options),
        verifying_(options.verifying),
        workers_(workers),
        shrunk_(shrunk) {
    // Expectations and a golden describe the whole run. Without them, the result fails for one reason only.
    prepared_.scenario.expectations.clear();
    prepared_.scenario.golden = false;
    verifying_.lab.on_run = [this] { watch_clock(); };
  }

  void run() {
    Prepared copy = prepared_;
    shrunk_.notes = leave_out(verifying_.ignore, copy);
    shrunk_.before = size_of(prepared_.scenario);
    const Outcome first = find_failure();
    failure_ = first.failure;
    if (failure_.check) shrunk_.check = check_name(*failure_.check);
    shrunk_.system = failure_.system;
    shrunk_.failure = failure_.in_words();
    narrow_checks(first);
    keep(prepared_.scenario, format_scenario(prepared_.scenario, prepared_.description.schema), first);
    options_.on_candidate();
    try {
      reduce(prepared_, first.tick, [this](const Scenario& candidate) { return still_fails(candidate); });
      shrunk_.is_complete = true;
    } catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the best so far is written already.
    }
  }

 private:
  void watch_clock() const {
    const double share = (std::chrono::steady_clock::now() - began_) / options_.budget;
    options_.on_run(share);
    if (share >= 1 && shrunk_.is_written) throw OutOfTime();
  }

  Outcome find_failure() {
    const Scenario& scenario = prepared_.scenario;
    for (const std::string& name : verifying_.checks) {
      if (!is_about_the_file(check_named(name))) continue;
      throw InputError(
          "--checks", fmt::format("nearly any scenario fails `{}`, so shrinking it would say nothing", name));
    }
    const ScenarioResult result = verify_scenario(scenario, {}, verifying_, workers_);
    if (const std::optional<Outcome> outcome = outcome_of(result)) return *outcome;
    if (result.status == Status::kBadInput) throw InputError(result.error);
    for (const CheckResult& check : result.checks) {
      if (check.status == Status::kBroken) throw RunError(check.finding.message);
    }
    if (result.status == Status::kBroken) throw RunError(result.error);
    throw InputError(
        scenario.path,
        fmt::format("there is nothing to shrink: it passes {}; `golden` and `expect` do not count",
                    verifying_.checks.empty() ? "every check" : in_words(verifying_.checks)));
  }

  void narrow_checks(const Outcome& first) {
    verifying_.checks = first.checks;
    if (first.checks.empty()) verifying_.checks = {check_name(CheckId::kRepeat)};
    verifying_.required_checks.clear();
    for (const Check* check : checks_with_trials()) {
      if (check->portable_only && check->id == failure_.check) prepared_.scenario.portable = true;
    }
  }

  // The text is what is checked, so that the file is known to fail.
  std::optional<Tick> still_fails(const Scenario& candidate) {
    watch_clock();
    const std::string text = format_scenario(candidate, prepared_.description.schema);
    if (passed_.contains(hash_bytes(text))) return std::nullopt;
    ++shrunk_.candidates;
    std::optional<Outcome> outcome = check(text);
    // What is left to chance must not be shrunk to where it hardly ever shows.
    if (outcome && (failure_.check == CheckId::kRepeat || failure_.check == CheckId::kThreads) &&
        !check(text))
      outcome.reset();
    if (outcome) {
      keep(candidate, text, *outcome);
    } else {
      passed_.insert(hash_bytes(text));
    }
    options_.on_candidate();
    return outcome ? std::optional(outcome->tick) : std::nullopt;
  }

  std::optional<Outcome> check(const std::string& text) {
    Scenario scenario;
    try {
      scenario = parse_scenario(text, options_.output, check_names());
    } catch (const InputError&) {
      return std::nullopt;  // A value may name a label that is gone.
    }
    const std::optional<Outcome> outcome = outcome_of(verify_scenario(scenario, {}, verifying_, workers_));
    throw_if_interrupted();
    return outcome && outcome->failure == failure_ ? outcome : std::nullopt;
  }

  void keep(const Scenario& scenario, const std::string& text, const Outcome& outcome) {
    replace_file(options_.output,
                 printable(fmt::format("{}{}`. It {}, at tick {}.", kShrunkScenarioStart,
                                       prepared_.scenario.name, shrunk_.failure, outcome.tick)) +
                     "\n" + text);
    shrunk_.is_written = true;
    shrunk_.after = size_of(scenario);
    shrunk_.tick = outcome.tick;
    shrunk_.checks_to_rerun = outcome.checks;
  }

  Prepared prepared_;
  const ShrinkOptions& options_;
  VerifyOptions verifying_;
  Workers& workers_;
  Shrunk& shrunk_;
  Failure failure_;
  std::unordered_set<std::uint64_t> passed_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace

std::string ScenarioSize::in_words() const {
  std::vector<std::string> parts = {counted(ticks, "tick"), counted(inputs, "input"), counted(edits, "edit")};
  if (first_tick > 0) parts.front() += fmt::format(" after the save at tick {}", first_tick);
  if (spawned > 0) parts.back() += fmt::format(" ({} spawned)", spawned);
  return harness::in_words(parts);
}

void shrink(Prepared prepared, const ShrinkOptions& options, Workers& workers, Shrunk& shrunk) {
  Shrinker(std::move(prepared), options, workers, shrunk).run();
}

}  // namespace sametick::harness
