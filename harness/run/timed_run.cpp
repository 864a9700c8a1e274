#include "run/timed_run.hpp"

#include <algorithm>

#include "base/self.hpp"
#include "run/launch.hpp"
#include "scenario/limits.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr Tick kSaveSamples = 20;
constexpr int kWordsPerSpan = 4;

void run_to(Match& match, Tick last) {
  while (match.tick() < last) match.run_frame(match.subject().step(), last);
}

// As a peer does when an input arrives late: back to a save, then forward again, saving every tick.
void time_saves(Match& match, Tick last, Stopwatch& stopwatch) {
  const Tick stride = std::max(last / kSaveSamples, kRollbackTicks);
  for (Tick tick = last % stride; tick < last; tick += stride) {
    run_to(match, tick);
    std::uint64_t began_ns = stopwatch.now_ns();
    const Checkpoint checkpoint = match.save();
    stopwatch.add(kSaveWork, tick, began_ns);
    run_to(match, tick + kRollbackTicks);

    began_ns = stopwatch.now_ns();
    match.load(checkpoint);
    stopwatch.add(kRestoreWork, tick, began_ns);
    while (match.tick() < tick + kRollbackTicks) {
      run_to(match, match.tick() + 1);
      static_cast<void>(match.save());
    }
    stopwatch.add(kRollbackWork, tick, began_ns);
  }
}

}  // namespace

pb::Plan timed_plan(const Scenario& scenario, pb::Plan::Timed timed, std::uint32_t workers) {
  pb::Plan plan = baseline_plan(scenario);
  plan.clear_variation();
  plan.mutable_variation()->set_workers(workers);
  plan.set_timed(timed);
  return plan;
}

void time_plan(const pb::Plan& plan, ByteSink& timings, Progress& progress, pb::Reply& reply) {
  const Scenario scenario = decode(plan.scenario());
  Match match(simulation_named(scenario.simulation), scenario, plan.variation(), progress);
  Stopwatch stopwatch(match.subject(), plan.timed() == pb::Plan::PHASES, timings);
  match.start();
  if (plan.timed() == pb::Plan::SAVES) {
    time_saves(match, plan.last_tick(), stopwatch);
  } else {
    stopwatch.digest(0);
    match.time_with(&stopwatch);
    run_to(match, plan.last_tick());
  }
  stopwatch.finish();
  reply.set_peak_memory_bytes(peak_memory_bytes());
  match.report(reply);
  match.subject().teardown();
}

std::vector<std::uint64_t> read_timings(ByteSource& timings, const std::function<void(const Span&)>& visit) {
  std::vector<std::uint64_t> digests;
  RecordReader records(timings);
  while (const std::optional<Record> record = records.next()) {
    pb::Timings batch;
    if (record->kind != RecordKind::kTimings || !batch.ParseFromString(record->body)) break;
    for (int at = 0; at + kWordsPerSpan <= batch.spans_size(); at += kWordsPerSpan)
      visit({batch.spans(at), batch.spans(at + 1), batch.spans(at + 2), batch.spans(at + 3)});
    digests.insert(digests.end(), batch.digests().begin(), batch.digests().end());
    if (digests.size() > kTicksMax + 1) break;
    if (batch.is_last()) return digests;
  }
  throw RunError("the run sent times that cannot be read");
}

std::uint64_t time_ticks_here(const Scenario& scenario) {
  StringSink sent;
  Progress progress;
  pb::Reply reply;
  time_plan(timed_plan(scenario, pb::Plan::TICKS, 1), sent, progress, reply);
  StringSource timings(std::move(sent.bytes));
  std::uint64_t total_ns = 0;
  read_timings(timings, [&](const Span& span) { total_ns += span.work == kTickWork ? span.length_ns : 0; });
  return total_ns;
}

}  // namespace sametick::harness
