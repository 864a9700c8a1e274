#include "commands/golden_trace.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace sametick::harness {
namespace {

// The last tick first, since any lasting change shows there. Then tick 1, where most changes begin, while
// they are still plain to see. The others are evenly spaced.
void ask_for_keyframes(std::uint64_t count, Plan& plan) {
  const Tick last = plan.last_tick;
  if (count > last) return add_state_range(plan, 0, last);
  std::set<Tick> ticks;
  if (count > 1) ticks.insert(1);
  const std::uint64_t spaced = count - ticks.size();
  for (std::uint64_t part = 1; part <= spaced; ++part) ticks.insert(last * part / spaced);
  for (const Tick tick : ticks) add_state_range(plan, tick, tick);
}

class CountingSink final : public ByteSink {
 public:
  explicit CountingSink(ByteSink& sink) : sink_(sink) {}
  void write(std::string_view more) override {
    bytes += more.size();
    sink_.write(more);
  }
  std::uint64_t bytes = 0;

 private:
  ByteSink& sink_;
};

// Stops the run as soon as its trace is too large.
std::optional<GoldenTrace> try_golden(Lab& lab, std::uint64_t states, std::uint64_t bytes_max) {
  Plan plan = lab.plan_for(lab.baseline_trial());
  plan.recording.systems = true;
  plan.recording.anonymous = true;
  ask_for_keyframes(states, plan);
  lab.expect_baseline(plan);
  GoldenTrace golden{lab.scratch().new_path(), states};
  OutputFile file(golden.path);
  CountingSink counted_file(file);
  Execution run(lab.baseline().source, plan, &counted_file);
  while (counted_file.bytes <= bytes_max && run.next() != nullptr) continue;
  if (counted_file.bytes > bytes_max) return std::nullopt;
  run.finish();
  file.close();
  if (run.diverged()) {
    throw RunError(
        "the run for the golden differed from the runs that were checked, so the simulation is not "
        "deterministic");
  }
  return golden;
}

}  // namespace

GoldenTrace make_golden_trace(Lab& lab, std::uint64_t budget_bytes) {
  const Tick ticks = lab.scenario().ticks;
  if (auto whole = try_golden(lab, ticks + 1, budget_bytes)) return *whole;
  GoldenTrace bare = *try_golden(lab, 0, UINT64_MAX);
  const std::uint64_t digest_bytes = size_of_file(bare.path);
  // Digests are never left out. A run whose digests alone are over the budget may still keep its last state.
  const std::optional<GoldenTrace> last =
      try_golden(lab, 1, budget_bytes + (digest_bytes > budget_bytes ? digest_bytes : 0));
  if (!last || digest_bytes > budget_bytes) return last.value_or(bare);
  const std::uint64_t state_bytes = std::max(size_of_file(last->path), digest_bytes + 1) - digest_bytes;
  for (std::uint64_t count = std::min(ticks, 2 * (budget_bytes - digest_bytes) / state_bytes); count > 1;
       count = count * 3 / 4) {
    if (auto some = try_golden(lab, count, budget_bytes)) return *some;
  }
  return *last;
}

}  // namespace sametick::harness
