#include "explain/explain.hpp"

#include <algorithm>

#include "base/workers.hpp"
#include "compare/compare.hpp"
#include "compare/pictures.hpp"
#include "explain/suspects.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kUnstableTries = 40;
constexpr Tick kUnstableTicksMax = 500'000;  // Over all tries, so that a long run gets fewer.
constexpr Tick kUnstableMarginTicks = 200;

// What a run's first trace says about the tick to probe.
struct FirstLook {
  std::optional<std::uint64_t> digest_before;
  std::optional<std::uint64_t> digest;
  std::optional<Checkpoint> checkpoint;  // The latest that a probe may start from.
};

// The tick after a load is the first that must be right, and a probe needs the tick before its own.
bool can_start_probe(const Checkpoint& checkpoint, const RecordedRun& run, Tick tick) {
  return run.source.can_load && checkpoint.tick > start_tick(run.plan) && checkpoint.tick + 1 < tick;
}

FirstLook read_first_look(const RecordedRun& run, Tick tick) {
  FirstLook look;
  const auto trace = open_trace(run.trace_path, {.state = false});
  for (const TickRecord* record = trace->next(); record != nullptr && record->tick <= tick;
       record = trace->next()) {
    if (record->checkpoint && can_start_probe(*record->checkpoint, run, tick))
      look.checkpoint = record->checkpoint;
    if (record->tick + 1 == tick && record->tick != loaded_tick(run.plan))
      look.digest_before = record->digest;
    if (record->tick == tick) look.digest = record->digest;
  }
  return look;
}

std::optional<Tick> next_tick_with_state(const std::string& path, Tick from) {
  const auto trace = open_trace(path);
  while (const TickRecord* record = trace->next()) {
    if (record->tick >= from && record->state) return record->tick;
  }
  return std::nullopt;
}

// The run's plan, without what only its first pass needed.
Plan plan_again(const RecordedRun& run) {
  Plan plan = run.plan;
  plan.expected.clear();
  plan.examine = false;
  plan.recording.state_ranges.clear();
  plan.recording.checkpoint_ticks.clear();
  return plan;
}

bool varies_showing(const Plan& plan) {
  return plan.recording.show_interval > 0 || plan.recording.shows_twice;
}

int count_details(const Divergence& divergence) {
  return (divergence.has_place() ? 1 : 0) + (divergence.state.empty() ? 0 : 1);
}

class Explainer {
 public:
  Explainer(const RecordedRun& a, const RecordedRun& b, const ExplainOptions& options, ScratchTraces& scratch,
            Finding& finding)
      : runs_{&a, &b},
        options_(options),
        scratch_(scratch),
        finding_(finding),
        divergence_(finding.divergence.value()),
        is_in_load_(divergence_.hook == Hook::kLoad &&
                    (loaded_tick(a.plan) == divergence_.tick || loaded_tick(b.plan) == divergence_.tick)),
        tick_(is_in_load_ ? std::min({divergence_.tick + 1, a.plan.last_tick, b.plan.last_tick})
                          : divergence_.tick) {}

  std::array<Evidence, 2> run() {
    Workers(options_.in_parallel ? 2 : 1).for_each(2, [&](std::size_t side) { look_again(side); });
    add_detail();
    // A run that showed its state rarely may have parted earlier, and its probe may go wrong again by chance.
    const bool is_vague = !divergence_.exact && count_details(divergence_) == 0;
    const bool has_fresh_pair = (is_unstable() || is_vague) && try_fresh_pairs();
    const bool is_one_sided = evidence_[0].came_back != evidence_[1].came_back;
    if (!has_fresh_pair && is_one_sided && !divergence_.has_place() && divergence_.exact && tick_ > 0)
      name_suspects(evidence_[0].trace_path, evidence_[1].trace_path, evidence_[0].came_back, options_.ignore,
                    finding_);
    if (!has_fresh_pair) note_limits();
    return evidence_;
  }

 private:
  [[nodiscard]] bool is_unstable(std::size_t side) const {
    return evidence_[side].was_run_again && !evidence_[side].came_back && !runs_[side]->is_given;
  }
  [[nodiscard]] bool is_unstable() const { return is_unstable(0) || is_unstable(1); }

  void look_again(std::size_t side) {
    const RecordedRun& run = *runs_[side];
    Evidence& evidence = evidence_[side];
    evidence.trace_path = run.trace_path;
    // An unmodified program has nothing more to show than it has written.
    evidence.came_back = run.source.launcher.program != nullptr;
    if (evidence.came_back) return;
    evidence.was_run_again = run.source.can_run && tick_ >= start_tick(run.plan);
    if (!evidence.was_run_again) return;
    FirstLook first = read_first_look(run, tick_);
    const std::optional<Checkpoint>& offered = options_.save_of_a;
    if (side == 0 && !first.checkpoint && offered && can_start_probe(*offered, run, tick_))
      first.checkpoint = offered;

    if (first.checkpoint && probe(side, first, first.checkpoint)) {
      evidence.checkpoint = first.checkpoint->tick;
    } else if (probe(side, first, run.plan.start) && first.checkpoint) {
      misleading_checkpoints_[side] = first.checkpoint->tick;
    }
  }

  [[nodiscard]] Plan probing_plan(std::size_t side, bool looks_ahead) const {
    Plan plan = plan_again(*runs_[side]);
    const Tick end = std::exchange(plan.last_tick, tick_);
    add_state_range(plan, tick_ == 0 ? 0 : tick_ - 1, tick_);
    // A probe shows the state between phases, and so would change the very thing that `show` varies.
    if (varies_showing(runs_[0]->plan) || varies_showing(runs_[1]->plan)) return plan;

    const RecordedRun& other = *runs_[1 - side];
    plan.recording.probe_ticks = {tick_};
    // Where the other trace has no state, the spread is drawn from the digests of components.
    plan.recording.systems = looks_ahead && options_.pictures && !other.source.can_run;
    // A run that relies on stamps gives its own digests again only if it is digested all along.
    const bool may_skip = !options_.keeps_early_ticks && !plan.variation.trust_stamps && tick_ > 0;
    plan.recording.first_tick = may_skip ? tick_ - 1 : 0;
    if (!looks_ahead) return plan;

    // A golden may have state only at a later tick, and values can then come from there.
    const Tick kept = other.is_given ? next_tick_with_state(other.trace_path, tick_).value_or(tick_) : tick_;
    if (options_.pictures) plan.last_tick = std::min(end, tick_ + kPicturedTicks);
    for (Tick later = tick_ + 1; later <= plan.last_tick; ++later) {
      if (is_pictured(later - divergence_.tick) || later == kept || later == plan.last_tick)
        add_state_range(plan, later, later);
    }
    if (kept > plan.last_tick && kept <= end) {
      add_state_range(plan, kept, kept);
      plan.last_tick = kept;
    }
    return plan;
  }

  // Returns whether the run came back.
  bool probe(std::size_t side, const FirstLook& first, const std::optional<Checkpoint>& start,
             bool looks_ahead = true) {
    Plan plan = probing_plan(side, looks_ahead);
    plan.start = start;
    bool has_same_digests = first.digest.has_value();
    const RecordedRun again =
        execute(runs_[side]->source, std::move(plan), scratch_.new_path(), [&](const TickRecord& record) {
          if (record.tick == tick_) has_same_digests &= record.digest == first.digest;
          if (record.tick + 1 == tick_ && first.digest_before)
            has_same_digests &= record.digest == first.digest_before;
        });
    // A run that has diverged may well crash later.
    if (!again.is_whole) return again.plan.last_tick > tick_ && probe(side, first, start, false);
    if (has_same_digests) evidence_[side].trace_path = again.trace_path;
    return evidence_[side].came_back = has_same_digests;
  }

  void add_detail() {
    const Tick tick = divergence_.tick;
    const CompareOptions options{.pictures = options_.pictures,
                                 .first = is_in_load_ || tick == 0 ? tick : tick - 1,
                                 .loaded_tick = is_in_load_ ? std::optional(tick) : std::nullopt,
                                 .ignore = options_.ignore};
    std::optional<Divergence> closer =
        compare(*open_trace(evidence_[0].trace_path), *open_trace(evidence_[1].trace_path), options)
            .divergence;
    if (!closer || closer->tick != tick) return;
    closer->exact = divergence_.exact;
    closer->last_agreed_tick = divergence_.last_agreed_tick;
    if (!closer->has_place()) {
      closer->system = divergence_.system;
      closer->hook = divergence_.hook;
    }
    // The new traces end early, so only the first pass can have counted ticks.
    closer->differing_ticks = divergence_.differing_ticks;
    if (divergence_.differing_ticks > 0) closer->rejoined_tick = divergence_.rejoined_tick;
    divergence_ = std::move(*closer);
  }

  // Two runs that record systems and state all along need no second look, and so need not repeat.
  bool try_fresh_pairs() {
    if (runs_[0]->is_given || runs_[1]->is_given || varies_showing(runs_[1]->plan) ||
        count_details(divergence_) == 2)
      return false;
    const auto record = [&](std::size_t side, const std::string& path) {
      Plan plan = plan_again(*runs_[side]);
      const Tick first_state = tick_ - std::min(tick_, kUnstableMarginTicks);
      plan.recording.systems = true;
      plan.last_tick = std::min(plan.last_tick, tick_ + kUnstableMarginTicks);
      add_state_range(plan, first_state, plan.last_tick);
      return execute(runs_[side]->source, std::move(plan), path);
    };
    const RecordedRun a = record(0, scratch_.new_path());
    const std::string path_b = scratch_.new_path();
    const Tick tries =
        std::clamp<Tick>(kUnstableTicksMax / (tick_ + 1), 1, kUnstableTries) + options_.extra_tries;
    for (Tick attempt = 0; attempt < tries && !a.failure; ++attempt) {
      const RecordedRun b = record(1, path_b);
      if (b.failure) return false;
      std::optional<Divergence> fresh =
          compare(*open_trace(a.trace_path), *open_trace(path_b),
                  {.pictures = options_.pictures, .loaded_tick = loaded_tick(b.plan)})
              .divergence;
      if (!fresh) continue;
      if (count_details(*fresh) <= count_details(divergence_)) return false;
      divergence_ = std::move(*fresh);
      divergence_.differing_ticks = 0;
      evidence_[0].trace_path = a.trace_path;
      evidence_[1].trace_path = path_b;
      return true;
    }
    return false;
  }

  void note_limits() {
    std::vector<Note>& notes = finding_.diagnosis.notes;
    for (std::size_t side = 0; side < 2; ++side) {
      const std::string& name = side == 0 ? finding_.name_a : finding_.name_b;
      if (const std::optional<Tick> tick = misleading_checkpoints_[side])
        notes.push_back({Note::Kind::kCheckpointMisled, {name}, *tick});
      if (runs_[side]->is_given && evidence_[side].was_run_again && !evidence_[side].came_back)
        notes.push_back({Note::Kind::kTraceDidNotReplay, {name}});
    }
    if (is_unstable()) notes.push_back({Note::Kind::kSecondRunDiffered});
  }

  const RecordedRun* runs_[2];
  const ExplainOptions& options_;
  ScratchTraces& scratch_;
  Finding& finding_;
  Divergence& divergence_;
  const bool is_in_load_;  // The state was wrong as soon as a run had loaded its start.
  const Tick tick_;        // The one to probe. After a load, that is the tick which confirms the fault.
  std::array<Evidence, 2> evidence_;
  std::optional<Tick> misleading_checkpoints_[2];
};

}  // namespace

std::optional<Divergence> first_divergence(const RecordedRun& a, const RecordedRun& b) {
  const CompareOptions options{.stop_at_divergence = true,
                               .loaded_tick = std::max(loaded_tick(a.plan), loaded_tick(b.plan))};
  return compare(*open_trace(a.trace_path), *open_trace(b.trace_path), options).divergence;
}

std::array<Evidence, 2> explain(const RecordedRun& a, const RecordedRun& b, const ExplainOptions& options,
                                ScratchTraces& scratch, Finding& finding) {
  SAMETICK_ASSERT(finding.divergence && !a.trace_path.empty() && !b.trace_path.empty());
  return Explainer(a, b, options, scratch, finding).run();
}

}  // namespace sametick::harness
