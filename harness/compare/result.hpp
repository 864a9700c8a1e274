// The one result model. Every report is a view of it. Its strings are raw: they may hold any bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/diagnosis.hpp"
#include "compare/divergence.hpp"
#include "compare/origin.hpp"
#include "trace/trace.hpp"

namespace sametick::harness {

// kBadInput and kBroken are both "error" in JSON; they give exit codes 2 and 3.
enum class Status : std::uint8_t { kPass, kSkipped, kFail, kBadInput, kBroken };

[[nodiscard]] constexpr int exit_code(Status status) {
  return status <= Status::kSkipped ? 0 : static_cast<int>(status) - 1;
}

struct BuildDifference {
  std::string what;
  std::string a;
  std::string b;
};

// Where a run crashed, hung or gave up.
struct Crash {
  enum class Kind : std::uint8_t { kBroke, kHung };
  Kind kind = Kind::kBroke;  // Not stored.
  std::optional<Tick> tick;
  std::string system;
  std::vector<SourceLocation> stack;  // Innermost first.
};

// A diagnosis in sentences.
struct Wording {
  std::string varied;                // "frames at 144 Hz, with jitter"
  std::string cause;                 // "Move and Collide both write Velocity, and nothing orders them"
  std::string why;                   // Why that kind of thing happens.
  std::vector<std::string> systems;  // The pair, for `order`.
  std::vector<std::string> callers;  // "sin at game.cpp:41"
};

// What a user needs to follow a finding up.
struct Leads {
  std::string reproduce;  // Commands, quoted for a shell already.
  std::string debug;
  std::vector<std::string> traces;  // Kept in the artifacts folder.
};

// What went wrong, and what to do about it. Any part may be empty.
struct Finding {
  std::string message;  // For a failure that is no divergence: "tick 600: expected 3 ..., found 2".
  std::optional<Divergence> divergence;
  std::optional<Crash> crash;
  std::string name_a;  // "golden", "baseline", a path...
  std::string name_b;
  std::vector<BuildDifference> builds;
  Diagnosis diagnosis;  // Not stored: a result that was read back has only the wording.
  Wording wording;
  std::vector<Origin> origins;      // Best first.
  std::vector<std::string> unread;  // What the search for them could not look into.
  std::string help;                 // How it is usually fixed.
  std::vector<std::string> notes;
  Leads leads;
};

// What a skipped check lacks, if the user can supply that.
enum class Missing : std::uint8_t { kNothing, kItsPrerequisite, kEveryHook };

struct CheckResult {
  CheckId id = CheckId::kRepeat;
  Status status = Status::kPass;
  std::string reason;   // Why it was skipped.
  bool waived = false;  // By the scenario's [skip]; every report shows these.
  std::string covered;  // "3 runs", "2 and 8 workers"
  std::uint32_t runs = 0;
  std::uint32_t failed_runs = 0;
  std::optional<CheckId> explained_by;  // A more specific check that failed for the same reason.
  std::optional<CheckId> prompted_by;   // The check whose failure showed this one where to look.
  Finding finding;
  Missing missing = Missing::kNothing;  // Not stored: a result that was read back has it as `finding.help`.

  [[nodiscard]] std::string name() const { return check_name(id); }
};

enum class Verdict : std::uint8_t { kUnchanged, kBehaviour, kSchema, kScenario, kNondeterministic, kMissing };

struct Timing {
  std::uint64_t p50_ns = 0;
  std::uint64_t p99_ns = 0;
  std::uint64_t max_ns = 0;
  Tick worst_tick = 0;
  double noise_percent = 0;  // Between repetitions.
};

struct SystemCost {
  std::string name;
  Timing timing;
};

// The cause if runs differ even when pinned. Every other cause is the name of a check.
constexpr const char* kUnexplained = "unexplained";

struct ScenarioResult {
  std::string name;
  std::string path;
  std::uint64_t seed = 0;
  Tick ticks = 0;
  std::optional<std::uint64_t> digest;
  Status status = Status::kPass;
  std::string error;  // Why it could not be checked at all.
  std::optional<Tick> error_tick;
  std::vector<std::string> causes;
  std::vector<CheckResult> checks;
  std::vector<std::string> warnings;
  std::vector<std::string> left_out;  // Local components and fields.
  double seconds = 0;

  Runtime runtime;           // For its words. Not stored.
  Finding baseline_failure;  // If `error` is a crash: its stack and leads.

  // From `review` and `accept`.
  std::optional<Verdict> verdict;
  std::string change;  // "first at tick 412, in Reload: Weapon.cooldown 30 -> 28 on 14 entities"
  std::string action;  // "wrote golden/drift.trace (41 KiB)"

  // For the HTML page.
  std::vector<Phase> phases;
  std::vector<SystemCost> costs;
};

struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
  std::string selection;  // A digest of all that was asked for, the same in every shard of a sweep.
  std::string build;      // Likewise of the program that ran.
};

// The scenario results of a suite, in order. A sweep can have more than memory holds, so they are streamed.
class ScenarioResults {
 public:
  virtual ~ScenarioResults() = default;
  // May be called many times.
  virtual void for_each(const std::function<void(const ScenarioResult&)>& visit) const = 0;
};

// Of `verify`, `review`, `accept` and `merge`.
struct SuiteResult {
  std::string command;
  Status status = Status::kPass;
  const ScenarioResults* scenarios = nullptr;
  std::vector<std::string> orphans;  // Goldens that no scenario has.
  std::vector<std::string> notes;
  std::vector<std::string> errors;  // Of the whole, such as a missing shard.
  std::optional<Shard> shard;
  double seconds = 0;
};

// Of `diff`, `replay` and `bisect`.
struct ComparisonResult {
  std::string command;
  Status status = Status::kPass;
  std::vector<std::string> paths;
  std::optional<std::pair<Tick, Tick>> compared;
  std::vector<std::string> causes;               // "setup", "inputs"
  std::optional<Tick> inputs_tick;               // The first at which inputs or scripts differ.
  std::optional<bool> reproduced;                // `bisect`: whether the re-runs gave the divergence again.
  std::vector<std::vector<std::string>> groups;  // Of three or more: those that agree.
  std::vector<std::string> agrees_with;          // `replay`: the traces that this machine agrees with.
  Finding finding;                               // Its notes are shown on a pass too.
  std::string error;
  std::vector<Phase> phases;
  std::vector<SystemCost> costs;
  std::string extent;  // Of logs, what was compared: "ticks 0 to 30 (only 7 of the 31 ticks in a.csv)".
  std::optional<Tick> error_tick;
};

struct BuildCost {
  std::string command;  // Empty for this program.
  Timing tick;          // Without the digest.
  Timing digest;
  std::vector<SystemCost> systems;
  std::optional<Timing> save;
  std::optional<Timing> restore;
  std::optional<Timing> rollback;  // A load, then 8 ticks with a save each.
  std::uint64_t peak_memory_bytes = 0;
};

struct CostChange {
  std::string name;    // Of a system; empty for the whole tick.
  double percent = 0;  // Above 0: this build is slower than the other.
  double noise_percent = 0;
  bool is_regression = false;
};

// Of `bench`.
struct BenchResult {
  Status status = Status::kPass;
  std::string name;
  std::uint64_t seed = 0;
  Tick ticks = 0;
  std::uint32_t repetitions = 0;
  std::uint64_t frame_budget_ns = 0;
  BuildCost cost;
  std::optional<BuildCost> against;
  std::vector<CostChange> changes;
  std::optional<double> max_regression_percent;
  Finding finding;  // If the builds or repetitions did not simulate the same thing; and notes.
  std::vector<Phase> phases;
};

}  // namespace sametick::harness
