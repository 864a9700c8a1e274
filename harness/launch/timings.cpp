#include "launch/timings.hpp"

#include "scenario/limits.hpp"
#include "trace/container.hpp"

namespace sametick::harness {

Plan timed_plan(const Scenario& scenario, Work timed, std::uint32_t workers) {
  Plan plan = baseline_plan(scenario);
  plan.variation = {};
  plan.variation.workers = workers;
  plan.work = timed;
  return plan;
}

std::vector<std::uint64_t> read_timings(ByteSource& timings, const std::function<void(const Span&)>& visit) {
  std::vector<std::uint64_t> digests;
  RecordReader records(timings);
  while (const std::optional<Record> record = records.next()) {
    Timings batch;
    if (record->kind != RecordKind::kTimings || !parse(record->body, batch)) break;
    constexpr std::size_t kWordsPerSpan = 4;
    for (std::size_t at = 0; at + kWordsPerSpan <= batch.spans.size(); at += kWordsPerSpan)
      visit({batch.spans[at], batch.spans[at + 1], batch.spans[at + 2], batch.spans[at + 3]});
    digests.insert(digests.end(), batch.digests.begin(), batch.digests.end());
    if (digests.size() > kTicksMax + 1) break;
    if (batch.is_last) return digests;
  }
  throw RunError("the run sent times that cannot be read");
}

}  // namespace sametick::harness
