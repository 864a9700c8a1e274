#include "origins/origins.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "compare/topic.hpp"
#include "origins/allocations.hpp"
#include "origins/hidden_state.hpp"
#include "origins/last_writer.hpp"
#include "origins/runtime_origins.hpp"
#include "origins/shared_variable.hpp"
#include "origins/source_text.hpp"
#include "symbols/debug_file.hpp"

namespace sametick::harness {
namespace {

void add_calls(Finding& finding) {
  const bool are_singled_out = std::ranges::none_of(finding.diagnosis.notes, [](const Note& note) {
    return note.kind == Note::Kind::kCallsVariedTogether;
  });
  for (GuiltyCall& call : finding.diagnosis.calls) {
    correct_merged_call(call);
    if (finding.origins.size() == kOriginsMax) return;
    if (call.place == SourceLocation()) continue;
    Origin& origin =
        finding.origins.emplace_back(Origin{.proved = are_singled_out, .kind = Origin::Kind::kCall});
    origin.places.push_back({.role = Role::kCalled, .location = call.place});
    if (call.called_from) origin.places.push_back({.role = Role::kCalled, .location = *call.called_from});
  }
}

// Two runs that diverged, and which of them this program can make again.
struct Runs {
  Source source;
  std::optional<Plan> a;
  std::optional<Plan> b;
  std::string topic;  // Of a failed check, for a language's runtime.
};

// What the bad run's memory was varied for, if only for one thing.
std::optional<Origin::Kind> memory_fault_of(const Surroundings& varied) {
  if (varied.reuse_at_once) return Origin::Kind::kReused;
  if (varied.heap_order != 0) return Origin::Kind::kAddresses;
  if ((varied.fresh_fill != 0) == (varied.freed_fill != 0)) return std::nullopt;
  return varied.fresh_fill != 0 ? Origin::Kind::kUnset : Origin::Kind::kFreed;
}

// Whether the variation leaves something behind in memory, ahead of the tick in which that shows.
bool can_leave_state(const Plan& bad) {
  const Variation& variation = bad.variation;
  return bad.start || !variation.rollback_ticks.empty() || !variation.reload_ticks.empty() ||
         !variation.save_ticks.empty() || variation.abandoned_ticks > 0 || variation.presented_player > 0 ||
         variation.frame_rate > 0 || variation.job_order_seed != 0 ||
         variation.surroundings.fresh_fill != 0 || variation.surroundings.freed_fill != 0;
}

void search_both_runs(const Search& search) {
  const Variation& variation = search.bad.variation;
  const Surroundings& varied = variation.surroundings;
  const std::vector<Origin>& origins = search.finding.origins;
  const std::optional<Origin::Kind> memory_fault = memory_fault_of(varied);
  if (memory_fault && varied.stack_fill == 0) find_guilty_allocations(search, *memory_fault);
  if (!search.source.can_pause || !origins.empty()) return;
  if (varied.stack_fill != 0 && varied.fresh_fill == 0 && varied.freed_fill == 0)
    return find_unset_local(search);
  if (variation.workers > 1 && variation.job_order_seed == 0) {
    return search.note_unread(
        "the variable that the threads share, as they race by chance; with sametick_job_order it can be "
        "found");
  }
  if (variation.job_order_seed != 0) find_shared_variable(search);
  if (!origins.empty() || !can_leave_state(search.bad)) return;
  find_hidden_state(search);
  if (origins.empty() && variation.job_order_seed == 0)
    search.note_unread(
        "registers, other threads' stacks and most of the C library; no variable explains the divergence");
}

void search_for_origins(Runs runs, const OriginOptions& options, Finding& finding) {
  using Clock = std::chrono::steady_clock;
  const bool has_runtime = runs.source.runtime.is_registered();
  if (has_runtime && (runs.topic.empty() || !runs.b || !finding.divergence)) return;
  if (!can_read_symbols() && !has_runtime) {
    finding.unread.emplace_back("the program's variables, as sametick was built without libdw");
    return;
  }
  const auto budget = std::chrono::duration_cast<Clock::duration>(options.budget);
  runs.source.launcher.echo_output = false;
  runs.source.launcher.deadline = Clock::now() + budget;
  ProgramTypes types(Clock::now() + budget / 2);
  const Plan& own = runs.b ? *runs.b : runs.a.value();
  const Tick seen = finding.divergence ? finding.divergence->tick : finding.crash.value().tick.value();
  const Search search{runs.source, runs.a.value_or(own), own,    std::max(seen, first_expected_tick(own)),
                      types,       options.on_trial,     finding};
  const auto give_up = [&](std::string_view why) {
    finding.unread.push_back(runs.source.launcher.is_past_deadline()
                                 ? "the rest, as the search ran out of time; --explain SECONDS gives it more"
                                 : "the rest, as the search stopped: " +
                                       std::string(why.substr(0, why.find('\n'))));
  };
  try {
    if (has_runtime) return find_runtime_origins(search, runs.topic);
    if (runs.a && runs.b) search_both_runs(search);
    const bool has_field = finding.divergence && !finding.divergence->state.first.empty();
    const bool is_racing = own.variation.workers > 1 && own.variation.job_order_seed == 0;
    if (finding.origins.empty() && runs.source.can_pause && has_field && !is_racing) {
      // With a missing stamp, the digest has a stale value, and the memory has the baseline's.
      const bool has_a = !runs.b || finding.diagnosis.cause.kind == Cause::Kind::kMissingStamp;
      find_last_writer(search, own, has_a ? &FieldDifference::a : &FieldDifference::b);
    }
  } catch (const RunError& error) {
    give_up(error.what());
  } catch (const InputError& error) {
    give_up(error.what());
  }
  for (Origin& origin : finding.origins) correct_merged_writes(origin);
}

// Nothing if the failure is no matter of this program's memory, or does not come back in every run.
std::optional<Runs> runs_of(const Lab& lab, const CheckResult& check) {
  const Finding& finding = check.finding;
  const bool has_crashed = finding.crash && finding.crash->tick && finding.crash->kind == Crash::Kind::kBroke;
  if (check.explained_by || !finding.diagnosis.calls.empty() || check.id == CheckId::kShow ||
      (!finding.divergence && !has_crashed))
    return std::nullopt;
  Runs runs{.source = lab.baseline().source, .topic = topic_of(check)};
  const Plan baseline = lab.plan_for(lab.baseline_trial());
  const std::optional<Trial>& trial = finding.diagnosis.trial;
  if (check.id == CheckId::kGolden) {
    runs.b = baseline;
    return runs;
  }
  if (!trial || is_placed_by_chance(*trial)) return std::nullopt;
  runs.a = baseline;
  if (trial->command.empty()) lab.expect_baseline(runs.b.emplace(lab.plan_for(*trial)));
  return runs;
}

}  // namespace

void find_origins(const Lab& lab, const OriginOptions& options, ScenarioResult& result) {
  for (CheckResult& check : result.checks) {
    if (check.status != Status::kFail || options.budget.count() == 0) continue;
    Finding& finding = check.finding;
    const std::string& no_shim = lab.baseline().reply.shim.unavailable;
    if (std::optional<Runs> runs = runs_of(lab, check)) {
      if (no_shim.empty()) search_for_origins(std::move(*runs), options, finding);
      if (!no_shim.empty()) finding.unread.push_back("the program's variables, as " + no_shim);
    }
    add_calls(finding);
    quote_lines(finding);
  }
}

void find_origins(const RecordedRun& a, const RecordedRun& b, const OriginOptions& options,
                  Finding& finding) {
  const auto can_repeat = [](const RecordedRun& run) {
    return run.source.can_run && run.source.can_pause &&
           !is_placed_by_chance({.variation = run.plan.variation});
  };
  if (options.budget.count() == 0 || !finding.divergence || (!can_repeat(a) && !can_repeat(b))) return;
  Runs runs{.source = (can_repeat(b) ? b : a).source};
  if (can_repeat(b)) runs.b = b.plan;
  if (can_repeat(a) && a.source.launcher.command == runs.source.launcher.command) runs.a = a.plan;
  search_for_origins(std::move(runs), options, finding);
  quote_lines(finding);
}

}  // namespace sametick::harness
