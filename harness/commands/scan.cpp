#include "commands/scan.hpp"

#include <fmt/format.h>

#include "commands/debugger.hpp"
#include "compare/diff.hpp"
#include "explain/explain.hpp"
#include "explain/kept_traces.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kCheckpoints = 16;
// A plan is held in memory, so it lists only so many digests to expect.
constexpr int kExpectedDigestsMax = 1 << 17;

// One of the two runs has crashed, hung or failed.
struct FailedRun : RunFailure {
  FailedRun(const RunFailure& failure, const ComparedRun& which) : RunFailure(failure), run(&which) {}
  const ComparedRun* run;
};

// A run's ticks under its name: from its trace, or from an execution that is copied to a file as it is read.
class RunReader final : public TickSource {
 public:
  RunReader(const ComparedRun& side, const Plan& plan, ReadOptions options, Workspace& workspace)
      : side_(side), plan_(plan), workspace_(workspace), path_(side.trace_path) {
    if (path_.empty()) {
      path_ = workspace.scratch.new_path();
      OutputFile& file = file_.emplace(path_);
      attributed([&] { execution_.emplace(side.source, plan, &file, options); });
    } else {
      recorded_ = open_trace(path_, options);
    }
    trace_ = execution_ ? &*execution_ : recorded_.get();
    header_ = trace_->header();
    header_.scenario.params = side.prepared.scenario.params;  // A recorder keeps even those at their default.
  }

  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return side_.name; }
  [[nodiscard]] const TraceHeader& header() const override { return header_; }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  [[nodiscard]] const std::string& path() const { return path_; }

  const TickRecord* next() override {
    const TickRecord* record = attributed([&] { return trace_->next(); });
    if (record != nullptr && execution_ && record->tick % 1024 == 0 && workspace_.show_progress) {
      workspace_.show_progress(static_cast<double>(record->tick) / static_cast<double>(plan_.last_tick + 1),
                               fmt::format("comparing tick {} of {}", record->tick, plan_.last_tick));
    }
    return record;
  }

  // Agreement counts only if the run was whole, and showed something.
  void finish() {
    if (execution_)
      refuse_empty_state(attributed([&] { return execution_->finish(); }), side_.prepared.scenario);
  }

 private:
  template <class Read>
  std::invoke_result_t<Read> attributed(Read read) {
    try {
      return read();
    } catch (const RunFailure& failure) {
      throw FailedRun(failure, side_);
    }
  }

  const ComparedRun& side_;
  const Plan& plan_;
  Workspace& workspace_;
  std::string path_;
  std::optional<OutputFile> file_;
  std::optional<Execution> execution_;
  std::unique_ptr<TickSource> recorded_;
  TickSource* trace_ = nullptr;
  TraceHeader header_;
};

Schema digested_schema_of(const ComparedRun& side) {
  return side.trace_path.empty() ? side.prepared.scenario.digested.value_or(side.prepared.description.schema)
                                 : open_trace(side.trace_path)->header().schema;
}

// Makes the run keep its state where it first differs, in case it never does so again.
void expect_digests_of(const std::string& path, Plan& plan) {
  const auto trace = open_trace(path, {.state = false});
  while (const TickRecord* record = trace->next()) {
    if (record->tick < first_expected_tick(plan)) continue;
    if (plan.expected.empty()) plan.expected_from = record->tick;
    plan.expected.push_back(*record->digest);
    if (plan.expected.size() == kExpectedDigestsMax) break;
  }
}

// The first tick only shows that set-up or the load agreed, so require at least one simulated tick.
void require_a_step(Tick last, const ComparedRun& side) {
  const Tick start = side.is_given ? 0 : start_tick(side.plan);
  if (last > start) return;
  throw InputError(
      side.path,
      fmt::format("there is nothing to compare: the run starts {}, and no later tick can be compared{}",
                  start > 0 ? fmt::format("from the checkpoint of tick {}", start) : "at tick 0",
                  start > 0 && side.from ? "; give --from an earlier tick" : ""));
}

class Scanner {
 public:
  Scanner(ComparedRun& a, ComparedRun& b, Workspace& workspace, bool checkpoints)
      : sides_{&a, &b},
        workspace_(workspace),
        ignore_(a.is_given || b.is_given ? workspace.ignore : std::vector<std::string>()) {
    const Schema schemas[] = {digested_schema_of(a), digested_schema_of(b)};
    schema_changes_ = schema_changes(schemas[0], schemas[1]);
    for (int i = 0; i < 2; ++i) {
      if (!sides_[i]->is_given) loaded_tick_ = std::max(loaded_tick_, loaded_tick(sides_[i]->plan));
      if (!is_live(i)) continue;
      // A load can be neither blamed nor cleared without the tick after it.
      if (sides_[i]->plan.start.has_value()) require_a_step(sides_[i]->plan.last_tick, *sides_[i]);
      if (!schema_changes_.empty())
        sides_[i]->plan.recording.restrict_to = restricted_to(schemas[1 - i], schemas[i]);
      plan_for(i, checkpoints);
    }
  }

  ComparisonResult run() {
    Pass pass = pass_despite_failure();

    ComparisonResult& result = pass.result;
    if (result.status == Status::kPass) {
      for (const ComparedRun* side : sides_) require_a_step(result.compared->second, *side);
    }
    if (loaded_tick_ && pass.diverged_at(*loaded_tick_))
      result.finding.diagnosis.cause.kind = Cause::Kind::kLoadLosesState;
    if (!schema_changes_.empty() && !pass.noted_schemas)
      result.finding.notes.push_back(note_on_schemas(schema_changes_));
    if (pass.diverged_at(0) && is_live(1) && sides_[1]->has_save_of_tick_0 && !plans_[1].start.has_value())
      result.finding.help = "if the match began from a saved game and not from set-up, add --from 0";
    for (int i = 0; i < 2; ++i) sides_[i]->trace_path = pass.paths[i];
    result.paths = {sides_[0]->path, sides_[1]->path};
    result.phases = sides_[1]->prepared.description.phases;
    return std::move(result);
  }

 private:
  struct Pass {
    ComparisonResult result;
    std::string paths[2];
    bool noted_schemas = false;
    [[nodiscard]] bool diverged_at(Tick tick) const {
      return result.finding.divergence && result.finding.divergence->tick == tick;
    }
  };

  [[nodiscard]] bool is_live(int i) const { return sides_[i]->trace_path.empty(); }

  void plan_for(int i, bool checkpoints) {
    const ComparedRun& side = *sides_[i];
    const ComparedRun& other = *sides_[1 - i];
    Plan& plan = plans_[i] = side.plan;
    const Tick ticks = plan.last_tick - start_tick(side.plan);
    plan.examine = true;
    plan.recording.systems = is_live(1 - i) ? ticks <= kShortRunTicks : other.has_systems;
    if (!is_live(1 - i) && !ignore_.empty()) {
      keep_states_as_in(other.trace_path, plan);
    } else if (!is_live(1 - i) && schema_changes_.empty()) {
      expect_digests_of(other.trace_path, plan);
    }
    if (!checkpoints || ticks <= kShortRunTicks || !side.prepared.description.has_hook(Hook::kLoad)) return;
    for (Tick part = 1; part < kCheckpoints; ++part)
      plan.recording.checkpoint_ticks.push_back(start_tick(side.plan) + ticks / kCheckpoints * part);
  }

  Pass pass() {
    const ReadOptions reading{.state = !schema_changes_.empty() || !ignore_.empty()};
    RunReader a(*sides_[0], plans_[0], reading, workspace_);
    RunReader b(*sides_[1], plans_[1], reading, workspace_);
    const Comparison comparison = compare(
        a, b,
        {.stop_at_divergence = is_live(0) || is_live(1), .loaded_tick = loaded_tick_, .ignore = ignore_});
    if (!comparison.divergence) {
      a.finish();
      b.finish();
    }
    return {judge(comparison, a, b), {a.path(), b.path()}, !comparison.schema_changes.empty()};
  }

  // Saving may be what fails. And a run that crashes may have diverged in the ticks that it had yet to send.
  Pass pass_despite_failure() {
    try {
      return pass();
    } catch (const FailedRun& failure) {
      if (failure.tick.value_or(0) == 0) throw;
      if (!plans_[0].recording.checkpoint_ticks.empty() || !plans_[1].recording.checkpoint_ticks.empty()) {
        for (Plan& plan : plans_) plan.recording.checkpoint_ticks.clear();
        return pass_despite_failure();
      }
      for (Plan& plan : plans_) {
        if (start_tick(plan) >= *failure.tick) throw;
        plan.last_tick = std::min(plan.last_tick, *failure.tick - 1);
      }
      Pass shorter = pass();
      if (!shorter.result.finding.divergence) throw;
      shorter.result.finding.notes.push_back("later, " + failure.run->name + ": " +
                                             split(failure.what(), '\n').front());
      return shorter;
    }
  }

  ComparedRun* sides_[2];
  Plan plans_[2];
  Workspace& workspace_;
  // A given trace's digests cover these fields too, so where they differ, states must be compared.
  std::vector<std::string> ignore_;
  std::vector<std::string> schema_changes_;
  std::optional<Tick> loaded_tick_;
};

// Makes a whole run alone, with system digests.
void record_alone(ComparedRun& side, Workspace& workspace) {
  Plan plan = side.plan;
  plan.examine = true;
  plan.recording.systems = true;
  RunReader reader(side, plan, {.state = false}, workspace);
  while (reader.next() != nullptr) continue;
  reader.finish();
  side.trace_path = reader.path();
  side.has_systems = true;
}

ComparisonResult report_failure(const FailedRun& failure, const Workspace& workspace) {
  const ComparedRun& run = *failure.run;
  ComparisonResult result{.status = Status::kBroken,
                          .paths = {run.path},
                          .finding = {.crash = crash_of(failure)},
                          .error = run.name + ": " + failure.what(),
                          .error_tick = failure.tick};
  result.finding.leads.debug =
      debugger_command(run, workspace, breakpoint_before(*result.finding.crash, loaded_tick(run.plan)));
  return result;
}

}  // namespace

ComparisonResult scan(ComparedRun& a, ComparedRun& b, Workspace& workspace, bool checkpoints) {
  try {
    // What an unpinned run finds may never come back, so it must know the digests to expect.
    if (a.trace_path.empty() && b.trace_path.empty() && !b.plan.variation.pinned) record_alone(a, workspace);
    return Scanner(a, b, workspace, checkpoints).run();
  } catch (const FailedRun& failure) {
    return report_failure(failure, workspace);
  }
}

}  // namespace sametick::harness
