#include "origins/shared_variable.hpp"

#include <algorithm>

#include "checks/trials.hpp"
#include "origins/guilty_variable.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint32_t kJobBatchesMax = 32;
constexpr Tick kJobTicksMax = 6;

// The jobs of a batch but for its last, which run in order in the good run and backwards in the bad one.
struct Batch {
  const Search& search;
  Inspection before_last;
  std::uint32_t jobs = 0;

  [[nodiscard]] Inspection after(std::size_t jobs_done, bool is_reversed) const {
    Inspection pause = before_last;
    pause.reverses_jobs = is_reversed;
    pause.jobs_after = jobs - static_cast<std::uint32_t>(jobs_done);
    return pause;
  }
  [[nodiscard]] Inspection before_job(std::size_t job, bool is_reversed) const {
    return after(is_reversed ? jobs - 1 - job : job, is_reversed);
  }

  // The job that gave these bytes the value that they have in the end, if any job changed them.
  [[nodiscard]] std::optional<std::size_t> writer_of(MemoryRange range, bool is_reversed) const {
    const auto value_after = [&](std::size_t jobs_done) {
      search.on_trial();
      return PausedRun(search.source.launcher, search.bad, after(jobs_done, is_reversed)).hash(range);
    };
    const std::uint64_t last = value_after(jobs);
    if (value_after(0) == last) return std::nullopt;
    const std::size_t done =
        least_failing(jobs, [&](std::size_t count) { return value_after(count) == last; });
    return is_reversed ? jobs - done : done - 1;
  }
};

void report_shared(const Search& search, std::vector<Origin> origins, bool is_proved) {
  for (Origin& origin : origins) {
    origin.kind = Origin::Kind::kShared;
    origin.proved = is_proved;
    for (OriginPlace& place : origin.places) place.run.clear();
  }
  search.finding.origins = std::move(origins);
}

// A word without a type may hold the results of several jobs, so one byte that differs stands for it.
Transplant bytes_to_follow(PausedPair& pair, const Difference& difference) {
  const Transplant& whole = difference.transplant;
  if (difference.type != nullptr) return whole;
  const std::string good = pair.good().bytes(whole.good, whole.size);
  const std::string bad = pair.bad().bytes(whole.bad, whole.size);
  const std::uint64_t same = std::ranges::mismatch(good, bad).in1 - good.begin();
  return {whole.good + same, whole.bad + same, 1};
}

// A variable that different jobs write is shared. One job's own result is only a symptom.
void trace_to_shared(const Batch& batch, const Guilty& guilty, const Transplant& bytes) {
  const Search& search = batch.search;
  if (bytes.has_pointers || guilty.first.is_reordered || guilty.first.is_librarys)
    return report_shared(search, guilty.origins, true);
  report_shared(search, guilty.origins, false);  // In case the time runs out.
  const std::optional<std::size_t> in_good = batch.writer_of({bytes.good, bytes.size}, false);
  const std::optional<std::size_t> in_bad = batch.writer_of({bytes.bad, bytes.size}, true);
  if (in_good && in_bad && in_good != in_bad) return report_shared(search, guilty.origins, true);
  if (const std::optional<std::size_t> job = in_good ? in_good : in_bad) {
    PausedPair pair(search, batch.before_job(*job, false), batch.before_job(*job, true), bytes);
    std::vector<Origin> read_by_job = find_guilty(search, pair, {}).origins;
    if (!read_by_job.empty()) return report_shared(search, std::move(read_by_job), true);
  }
  search.note_unread("what the job that writes it takes from other jobs");
}

// Returns whether the order of this batch's jobs matters.
bool search_batch(const Search& search, const Inspection& before_last) {
  PausedPair pair(search, before_last);
  const Guilty guilty = find_guilty(search, pair, {});
  if (guilty.origins.empty()) return false;
  trace_to_shared({search, before_last, pair.bad().process().jobs - 1}, guilty,
                  bytes_to_follow(pair, guilty.first));
  return true;
}

}  // namespace

// The order that is tried is not quite the one that failed, and may do no harm on that very tick.
void find_shared_variable(const Search& search) {
  Search among_jobs = search;
  among_jobs.good = search.bad;
  const Tick last = std::min(search.tick + kJobTicksMax - 1, search.bad.last_tick);
  for (; among_jobs.tick <= last; ++among_jobs.tick) {
    Inspection pause{.tick = among_jobs.tick, .job_batch = 1, .reverses_jobs = true};
    try {
      for (; pause.job_batch <= kJobBatchesMax; ++pause.job_batch) {
        if (search_batch(among_jobs, pause)) return;
      }
    } catch (const NeverPaused&) {
      if (pause.job_batch == 1) return;
    }
  }
}

}  // namespace sametick::harness
