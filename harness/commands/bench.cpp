#include "commands/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/costs.hpp"
#include "launch/timings.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kGroups = 4;
constexpr std::uint64_t kTimesMax = 20'000'000;
constexpr Tick kSampledTicksMax = 2000;
constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

struct Timed {
  std::vector<std::uint64_t> digests;
  std::uint64_t peak_memory_bytes = 0;
};

Timed time_run(const Contender& contender, Work timed, std::uint32_t workers,
               const std::function<void(const Span&)>& visit) {
  const auto& [scenario, description, overridden] = contender.prepared;
  const Tick last = scenario.ticks;
  const std::uint64_t works = kFirstPhase + description.engine_phases();
  ChildRun run(contender.launcher, timed_plan(scenario, timed, workers));
  Timed result{.digests = read_timings(run, [&](Span span) {
                 if (span.work >= works) throw RunError("the run timed a phase that it did not declare");
                 // What a frame does after the last tick has no later tick to count for.
                 span.tick = std::min(span.tick, last);
                 visit(span);
               })};
  result.peak_memory_bytes = run.finish().peak_memory_bytes;
  if (timed != Work::kTimeSaves && result.digests.size() != last + 1 - scenario.first_tick())
    throw RunError("the run did not time every tick");
  return result;
}

std::optional<Tick> first_difference(const std::vector<std::uint64_t>& a,
                                     const std::vector<std::uint64_t>& b) {
  const auto at = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first;
  return at == a.end() ? std::nullopt : std::optional(static_cast<Tick>(at - a.begin()));
}

// All that has been measured of one build.
class Meter {
 public:
  Meter(const Contender& contender, std::uint32_t workers)
      : contender_(contender), workers_(workers), costs_(kFirstPhase + description().engine_phases()) {
    const Scenario& scenario = contender.prepared.scenario;
    if (scenario.ticks > kTimesMax / costs_.size()) {
      throw InputError(scenario.path,
                       fmt::format("at most {} ticks of this simulation can be timed; use --ticks",
                                   kTimesMax / costs_.size()));
    }
    if (workers > 1 && !description().has_hook(Hook::kSetWorkers)) {
      throw InputError("--workers",
                       fmt::format("the simulation `{}` has no set_workers hook", scenario.simulation));
    }
  }

  [[nodiscard]] bool can_roll_back() const {
    return description().has_hook(Hook::kSave) && description().has_hook(Hook::kLoad) &&
           contender_.prepared.scenario.ticks >= contender_.prepared.scenario.first_tick() + kRollbackTicks;
  }

  // The tick has runs of its own, as timing its systems slows it and keeps them from running side by side.
  void measure(Work timed) {
    if (timed == Work::kTimePhases && description().engine_phases() == 0) return;
    if (timed == Work::kTimeSaves && !can_roll_back()) return;
    Timed run = time_run(contender_, timed, workers_, [&](const Span& span) {
      if (timed != Work::kTimePhases || span.work >= kFirstPhase)
        costs_[span.work].add(span.tick, span.length_ns);
    });
    for (Cost& cost : costs_) cost.end_run();
    if (timed == Work::kTimeTicks) peak_memory_bytes_ = std::max(peak_memory_bytes_, run.peak_memory_bytes);
    if (timed == Work::kTimeSaves) return;
    run.digests.insert(run.digests.begin(), contender_.prepared.scenario.first_tick(), 0);
    if (digests.empty()) digests = run.digests;
    if (!unsteady_tick) unsteady_tick = first_difference(digests, run.digests);
  }

  void end_group() {
    for (Cost& cost : costs_) cost.end_group();
  }

  [[nodiscard]] std::vector<SystemCost> systems() const {
    std::vector<SystemCost> systems;
    for (std::uint32_t phase = 0; phase < description().engine_phases(); ++phase) {
      if (const auto timing = costs_[kFirstPhase + phase].timing())
        systems.push_back({description().phases[phase].name, *timing});
    }
    return systems;
  }

  [[nodiscard]] BuildCost cost() const {
    return {.tick = costs_[kTickWork].timing().value_or(Timing{}),
            .digest = costs_[kDigestWork].timing().value_or(Timing{}),
            .systems = systems(),
            .save = costs_[kSaveWork].timing(),
            .restore = costs_[kRestoreWork].timing(),
            .rollback = costs_[kRollbackWork].timing(),
            .peak_memory_bytes = peak_memory_bytes_};
  }

  // Of the tick, and of the systems that both builds have.
  [[nodiscard]] std::vector<CostChange> changes_from(const Meter& other) const {
    std::vector<CostChange> changes;
    const auto add = [&](const std::string& name, std::size_t work, std::size_t other_work) {
      if (const auto change = costs_[work].change_from(other.costs_[other_work]))
        changes.emplace_back(*change).name = name;
    };
    add("", kTickWork, kTickWork);
    for (std::uint32_t phase = 0; phase < description().engine_phases(); ++phase) {
      const std::string& name = description().phases[phase].name;
      for (std::uint32_t twin = 0; twin < other.description().engine_phases(); ++twin) {
        if (other.description().phases[twin].name == name) add(name, kFirstPhase + phase, kFirstPhase + twin);
      }
    }
    return changes;
  }

  std::vector<std::uint64_t> digests;
  std::optional<Tick> unsteady_tick;  // Where two of its runs differed.

 private:
  [[nodiscard]] const Description& description() const { return contender_.prepared.description; }

  const Contender& contender_;
  std::uint32_t workers_;
  std::vector<Cost> costs_;  // By work.
  std::uint64_t peak_memory_bytes_ = 0;
};

// The builds take turns at going first, so that a machine that warms up or slows down favours neither.
std::vector<Meter> measure_in_turns(const Contender& own, const std::optional<Contender>& other,
                                    const BenchOptions& options) {
  std::vector<Meter> meters = {Meter(own, options.workers)};
  if (other) meters.emplace_back(*other, options.workers);
  const std::uint32_t groups = std::min(kGroups, options.repetitions);
  for (std::uint32_t done = 0; done < options.repetitions; ++done) {
    options.on_progress(static_cast<double>(done) / options.repetitions);
    for (const Work timed : {Work::kTimeTicks, Work::kTimePhases}) {
      for (std::size_t turn = 0; turn < meters.size(); ++turn)
        meters[(done + turn) % meters.size()].measure(timed);
    }
    if ((done + 1) * groups / options.repetitions == done * groups / options.repetitions) continue;
    for (Meter& meter : meters) {
      meter.measure(Work::kTimeSaves);
      meter.end_group();
    }
  }
  return meters;
}

// Times can be compared only if they are of the same work.
bool explain_unlike_runs(const std::vector<Meter>& meters, BenchResult& result) {
  Finding& finding = result.finding;
  for (const Meter& meter : meters) {
    if (!meter.unsteady_tick) continue;
    finding.message =
        fmt::format("two runs of {} build differ from tick {}, so their times cannot be compared",
                    &meter == meters.data() ? "this" : "the other", *meter.unsteady_tick);
    finding.help = "`verify` names the cause";
    return true;
  }
  const std::optional<Tick> tick = first_difference(meters.front().digests, meters.back().digests);
  if (!tick) return false;
  finding.message = fmt::format(
      "the builds simulate different things from tick {}, so their times cannot be compared", *tick);
  finding.help = "`verify --against` names the system and the field";
  return true;
}

// Among many systems one is now and then slow by chance, so an accusation has to be made twice.
void judge_changes(const Contender& own, const std::optional<Contender>& other, const BenchOptions& options,
                   double limit_percent, BenchResult& result) {
  std::vector<CostChange> again;
  for (CostChange& change : result.changes) {
    if (!exceeds(change, limit_percent)) continue;
    if (again.empty()) {
      const std::vector<Meter> meters = measure_in_turns(own, other, options);
      again = meters.front().changes_from(meters.back());
    }
    change.is_regression = std::any_of(again.begin(), again.end(), [&](const CostChange& second) {
      return second.name == change.name && exceeds(second, limit_percent);
    });
    if (change.is_regression) {
      result.status = Status::kFail;
    } else {
      result.finding.notes.push_back(fmt::format("{} seemed slower, but not when it was measured again",
                                                 change.name.empty() ? "the tick" : change.name));
    }
  }
}

}  // namespace

BenchResult bench(const Contender& own, const std::optional<Contender>& other, const BenchOptions& options) {
  const std::vector<Meter> meters = measure_in_turns(own, other, options);
  const Scenario& scenario = own.prepared.scenario;
  BenchResult result{
      .name = scenario.name,
      .seed = scenario.seed,
      .ticks = scenario.ticks,
      .repetitions = options.repetitions,
      .frame_budget_ns = static_cast<std::uint64_t>(kNanosecondsPerSecond / scenario.tick_rate),
      .cost = meters.front().cost(),
      .max_regression_percent = options.max_regression_percent,
      .phases = own.prepared.description.phases};
  if (other) result.against.emplace(meters.back().cost()).command = shell_line(other->launcher.command);
  if (!meters.front().can_roll_back()) {
    result.finding.notes.push_back(
        fmt::format("save, restore and rollback were not timed: they need save and load hooks, and {} ticks",
                    kRollbackTicks));
  }
  if (explain_unlike_runs(meters, result)) {
    result.status = Status::kFail;
  } else if (other) {
    result.changes = meters.front().changes_from(meters.back());
    if (!options.max_regression_percent) return result;
    const double limit_percent = *options.max_regression_percent;
    judge_changes(own, other, options, limit_percent, result);
    for (std::string& note : notes_on_noise(result.changes, limit_percent))
      result.finding.notes.push_back(std::move(note));
  }
  return result;
}

std::vector<SystemCost> sample_system_costs(const Contender& contender) {
  Contender shortened = contender;
  Tick& ticks = shortened.prepared.scenario.ticks;
  ticks = std::min(
      {ticks, kSampledTicksMax, kTimesMax / (kFirstPhase + contender.prepared.description.phases.size())});
  Meter meter(shortened, 1);
  try {
    for (int run = 0; run < 2; ++run) {
      meter.measure(Work::kTimePhases);
      meter.end_group();
    }
  } catch (const RunError&) {
    return {};
  }
  return meter.systems();
}

void profile(const Contender& contender, std::uint32_t workers,
             const std::function<void(const std::string&, Tick, std::uint64_t, std::uint64_t)>& visit) {
  std::vector<std::string> names = {"tick", "digest"};
  names.resize(kFirstPhase);
  for (const Phase& phase : contender.prepared.description.phases) names.push_back(phase.name);
  time_run(contender, Work::kTimePhases, workers,
           [&](const Span& span) { visit(names[span.work], span.tick, span.begin_ns, span.length_ns); });
}

}  // namespace sametick::harness
