#include "commands/scan.hpp"

#include <fmt/format.h>

#include "base/copying_source.hpp"
#include "compare/diff.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

// A run of up to so many ticks is cheap to make again, and can afford system digests all along.
constexpr Tick kShortRunTicks = 3600;
constexpr Tick kCheckpoints = 16;
// A plan is held in memory, so it lists only so many digests to expect.
constexpr int kExpectedDigestsMax = 1 << 17;

// A side's ticks under its name: from its trace, or from a run that is copied to a file as it is read.
class SideReader final : public TickSource {
 public:
  SideReader(const RunSide& side, const Plan& plan, ReadOptions options, Hunt& hunt)
      : side_(side), plan_(plan), hunt_(hunt), path_(side.trace_path) {
    if (path_.empty()) {
      path_ = hunt.scratch_path();
      file_.emplace(path_);
      run_.emplace(side.launcher, plan);
      copy_.emplace(*run_, *file_);
    }
    trace_ =
        named([&] { return run_ ? read_trace(*copy_, side.name, options) : open_trace(path_, options); });
    header_ = trace_->header();
    header_.scenario.params = side.prepared.scenario.params;  // A recorder keeps even those at their default.
  }

  [[nodiscard]] Form form() const override { return Form::kTrace; }
  [[nodiscard]] const std::string& name() const override { return side_.name; }
  [[nodiscard]] const TraceHeader& header() const override { return header_; }
  [[nodiscard]] const Ending& ending() const override { return trace_->ending(); }
  [[nodiscard]] const std::string& path() const { return path_; }

  const TickRecord* next() override {
    const TickRecord* record = named([&] { return trace_->next(); });
    if (record == nullptr || !run_) return record;
    last_ = record->tick;
    if (record->tick % 1024 == 0 && hunt_.show_progress) {
      hunt_.show_progress(static_cast<double>(record->tick) / static_cast<double>(plan_.last_tick + 1),
                          fmt::format("comparing tick {} of {}", record->tick, plan_.last_tick));
    }
    return record;
  }

  // Agreement counts only if the run was whole, and showed something.
  void finish() {
    if (!run_) return;
    refuse_empty_state(named([&] { return run_->finish(); }), side_.prepared.scenario);
    require_whole(ending());
    if (last_ != plan_.last_tick) throw RunError("the run did not send every tick");
  }

 private:
  template <class Read>
  std::invoke_result_t<Read> named(Read read) {
    try {
      return read();
    } catch (const RunFailure& failure) {
      throw RunFailure(fmt::format("{}: {}", side_.name, failure.what()), failure.tick);
    }
  }

  const RunSide& side_;
  const Plan& plan_;
  Hunt& hunt_;
  std::string path_;
  std::optional<OutputFile> file_;
  std::optional<ChildRun> run_;
  std::optional<CopyingSource> copy_;
  std::unique_ptr<TickSource> trace_;
  TraceHeader header_;
  std::optional<Tick> last_;
};

Schema digested_schema_of(const RunSide& side) {
  return side.trace_path.empty() ? side.prepared.description.schema
                                 : open_trace(side.trace_path)->header().schema;
}

// Makes the run keep its state where it first differs, in case it never does so again.
void expect_digests_of(const std::string& path, Plan& plan) {
  const auto trace = open_trace(path, {.state = false});
  while (const TickRecord* record = trace->next()) {
    if (plan.expected.empty()) plan.expected_from = record->tick;
    plan.expected.push_back(*record->digest);
    if (plan.expected.size() == kExpectedDigestsMax) break;
  }
}

// That a run begins as it should says nothing of the simulation.
void require_a_step(Tick last, const RunSide& side) {
  const Tick start = side.is_given() ? 0 : side.first_tick();
  if (last > start) return;
  throw InputError(
      side.path,
      fmt::format("there is nothing to compare: the run starts {}, and no later tick can be compared{}",
                  start > 0 ? fmt::format("from the checkpoint of tick {}", start) : "at tick 0",
                  start > 0 && side.from ? "; give --from an earlier tick" : ""));
}

class Scanner {
 public:
  Scanner(RunSide& a, RunSide& b, Hunt& hunt, bool checkpoints) : sides_{&a, &b}, hunt_(hunt) {
    const Schema schemas[] = {digested_schema_of(a), digested_schema_of(b)};
    schema_changes_ = schema_changes(schemas[0], schemas[1]);
    for (int i = 0; i < 2; ++i) {
      if (!is_live(i)) continue;
      // A load can be neither blamed nor cleared without the tick after it.
      if (sides_[i]->plan.start.has_value()) require_a_step(sides_[i]->plan.last_tick, *sides_[i]);
      if (!schema_changes_.empty()) sides_[i]->plan.recording.restrict_to = schemas[1 - i];
      plan_for(i, checkpoints);
    }
  }

  ComparisonResult run() {
    Pass pass = pass_despite_failure();
    for (int i = 0; i < 2; ++i) pass = pardon_load(i, std::move(pass));
    ComparisonResult& result = pass.result;
    if (result.status == Status::kPass) {
      for (const RunSide* side : sides_) require_a_step(result.compared->second, *side);
    }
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
    const RunSide& side = *sides_[i];
    const RunSide& other = *sides_[1 - i];
    Plan& plan = plans_[i] = side.plan;
    const Tick ticks = plan.last_tick - side.first_tick();
    plan.examine = true;
    plan.recording.systems = is_live(1 - i) ? ticks <= kShortRunTicks : other.has_systems;
    if (!is_live(1 - i) && schema_changes_.empty()) expect_digests_of(other.trace_path, plan);
    if (!checkpoints || ticks <= kShortRunTicks || !side.prepared.description.has_hook("load")) return;
    for (Tick part = 1; part < kCheckpoints; ++part)
      plan.recording.checkpoint_ticks.push_back(side.first_tick() + ticks / kCheckpoints * part);
  }

  Pass pass() {
    const ReadOptions reading{.state = !schema_changes_.empty()};
    SideReader a(*sides_[0], plans_[0], reading, hunt_);
    SideReader b(*sides_[1], plans_[1], reading, hunt_);
    const Comparison comparison =
        compare(a, b, {.stop_at_divergence = is_live(0) || is_live(1), .first = first_compared_});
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
    } catch (const RunFailure& failure) {
      if (failure.tick.value_or(0) == 0) throw;
      if (!plans_[0].recording.checkpoint_ticks.empty() || !plans_[1].recording.checkpoint_ticks.empty()) {
        for (Plan& plan : plans_) plan.recording.checkpoint_ticks.clear();
        return pass_despite_failure();
      }
      for (Plan& plan : plans_) {
        if (plan.start->tick >= *failure.tick) throw;
        plan.last_tick = std::min(plan.last_tick, *failure.tick - 1);
      }
      Pass shorter = pass();
      if (!shorter.result.finding.divergence) throw;
      shorter.result.finding.notes.push_back("later, " + split(failure.what(), '\n').front());
      return shorter;
    }
  }

  // A load may leave derived state for the next tick to work out. It is guilty only if that tick differs too.
  Pass pardon_load(int i, Pass first) {
    const Tick start = sides_[i]->first_tick();
    if (sides_[i]->is_given() || !sides_[i]->plan.start.has_value() || !first.diverged_at(start))
      return first;
    if (!is_live(i) || start < plans_[i].last_tick) {
      first_compared_ = start + 1;
      plans_[i].recording.first_tick = first_compared_;
      Pass second = pass_despite_failure();
      if (!second.diverged_at(start + 1)) return second;
    }
    first.result.finding.divergence->hook = "load";
    first.result.finding.divergence->exact = true;
    first.result.finding.cause =
        fmt::format("loading the save of tick {} does not give that tick's state", start);
    return first;
  }

  RunSide* sides_[2];
  Plan plans_[2];
  Hunt& hunt_;
  std::vector<std::string> schema_changes_;
  Tick first_compared_ = 0;
};

}  // namespace

bool Hunt::is_this_build(const Launcher& launcher) const { return launcher.command == caller->command; }

std::string Hunt::build_name(const Launcher& launcher) const {
  return is_this_build(launcher) ? "this build" : shell_line(launcher.command);
}

ComparisonResult scan(RunSide& a, RunSide& b, Hunt& hunt, bool checkpoints) {
  return Scanner(a, b, hunt, checkpoints).run();
}

void record_first(RunSide& side, Hunt& hunt) {
  Plan plan = side.plan;
  plan.examine = true;
  plan.recording.systems = true;
  SideReader reader(side, plan, {.state = false}, hunt);
  while (reader.next() != nullptr) continue;
  reader.finish();
  side.trace_path = reader.path();
  side.has_systems = true;
}

}  // namespace sametick::harness
