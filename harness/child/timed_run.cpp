#include "child/timed_run.hpp"

#include <algorithm>

#include "base/self.hpp"
#include "child/match.hpp"
#include "child/stopwatch.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kSaveSamples = 20;

void run_to(Match& match, Tick last) {
  while (match.tick() < last) match.run_frame(match.subject().step(), last);
}

// As a peer does when an input arrives late: back to a save, then forward again, saving every tick.
void time_saves(Match& match, Tick last, Stopwatch& stopwatch) {
  // A game makes its slots before the match, so the first save into each is not timed.
  for (const SaveSlot slot : {SaveSlot::kToLoad, SaveSlot::kToDiscard}) static_cast<void>(match.save(slot));
  const Tick first = match.tick();
  const Tick stride = std::max((last - first) / kSaveSamples, kRollbackTicks);
  for (Tick tick = first + (last - first) % stride; tick < last; tick += stride) {
    run_to(match, tick);
    std::uint64_t began_ns = stopwatch.now_ns();
    const std::optional<Checkpoint> checkpoint = match.save(SaveSlot::kToLoad);
    if (!checkpoint) continue;
    stopwatch.add(kSaveWork, tick, began_ns);
    run_to(match, tick + kRollbackTicks);

    began_ns = stopwatch.now_ns();
    match.load(*checkpoint);
    stopwatch.add(kRestoreWork, tick, began_ns);
    while (match.tick() < tick + kRollbackTicks) {
      run_to(match, match.tick() + 1);
      static_cast<void>(match.save(SaveSlot::kToDiscard));
    }
    stopwatch.add(kRollbackWork, tick, began_ns);
  }
}

}  // namespace

void time_plan(const Plan& plan, ByteSink& timings, Progress& progress, Reply& reply) {
  const Scenario& scenario = plan.scenario;
  Match match(simulation_named(scenario.simulation), scenario, plan.variation, progress);
  Stopwatch stopwatch(match.subject(), plan.work == Work::kTimePhases, timings);
  match.start();
  if (plan.work == Work::kTimeSaves) {
    time_saves(match, plan.last_tick, stopwatch);
  } else {
    stopwatch.digest(0);
    match.time_with(&stopwatch);
    run_to(match, plan.last_tick);
  }
  stopwatch.finish();
  reply.peak_memory_bytes = peak_memory_bytes();
  match.report(reply);
  match.subject().teardown();
}

}  // namespace sametick::harness
