#include "checks/many_loads.hpp"

#include <algorithm>

#include "trace/container.hpp"
#include "trace/messages.hpp"
#include "trace/trace_reader.hpp"

namespace sametick::harness {
namespace {

// Beyond this, saves are held and reversed a batch at a time.
constexpr std::size_t kHeldSaveBytesMax = 128 << 20;

// The parent's side of a child that serves loads.
class Loader {
 public:
  Loader(const Launcher& launcher, const Plan& plan, const std::vector<Tick>& ticks, Loads& loads)
      : run_(launcher, plan), ticks_(ticks), end_(plan.last_tick), loads_(loads) {
    loads_.were_forked = next_answer().forks;
  }

  // Loads the save into the one instance, and runs to the next of the ticks.
  bool play(Checkpoint save) {
    const auto next = std::ranges::upper_bound(ticks_, save.tick);
    LoadOrder order{.save = std::move(save), .last_tick = next == ticks_.end() ? end_ : *next};
    run_.send(order);
    loads_.suspect = std::move(order.save);
    return next_answer().agreed;
  }

  bool chain_through_forks(const std::vector<Tick>& run_on) {
    run_.send(LoadOrder{.chain = ticks_, .run_on = run_on});
    LoadAnswer answer = next_answer();
    loads_.suspect = std::move(answer.save);
    loads_.count = answer.loads;
    return answer.agreed;
  }

  void finish() {
    loads_.suspect.reset();
    run_.finish();
    loads_.agreed = true;
  }

 private:
  LoadAnswer next_answer() {
    const std::optional<Record> record = answers_.next();
    LoadAnswer answer;
    if (!record || record->kind != RecordKind::kLoadAnswer || !parse(record->body, answer))
      throw RunError("the run did not say what came of a load");
    return answer;
  }

  ChildRun run_;
  RecordReader answers_{run_};
  const std::vector<Tick>& ticks_;
  Tick end_;
  Loads& loads_;
};

bool load_latest_first(Loader& loader, const Source& source, Plan plan, const std::vector<Tick>& ticks) {
  plan.expected.clear();
  plan.recording.checkpoint_ticks = ticks;
  Execution saver(source, plan);
  for (bool has_more = true; has_more;) {
    std::vector<Checkpoint> saves;
    for (std::size_t bytes = 0; has_more && bytes < kHeldSaveBytesMax;) {
      const TickRecord* record = saver.next();
      has_more = record != nullptr;
      if (has_more && record->checkpoint) bytes += saves.emplace_back(*record->checkpoint).save.size();
    }
    for (; !saves.empty(); saves.pop_back()) {
      if (!loader.play(std::move(saves.back()))) return false;
    }
  }
  saver.finish();

  return true;
}

Loads load_under(Lab& lab, const Trial& trial, const std::vector<Tick>& ticks,
                 const std::vector<Tick>& run_on, bool may_fork) {
  if (lab.options().on_run) lab.options().on_run();
  const Source& source = lab.baseline().source;
  Plan plan = lab.plan_for(trial);
  lab.expect_baseline(plan);
  Plan serving = plan;
  serving.work = may_fork ? Work::kLoadInForksIfSafe : Work::kLoadInOneInstance;
  Loads loads;
  try {
    Loader loader(source.launcher, serving, ticks, loads);
    if (loads.were_forked ? loader.chain_through_forks(run_on)
                          : load_latest_first(loader, source, plan, ticks))
      loader.finish();
  } catch (const RunFailure&) {  // NOLINT(bugprone-empty-catch): a fresh process will try the suspect again.
  }
  return loads;
}

}  // namespace

Loads load_many(Lab& lab, const std::vector<Tick>& ticks, const std::vector<Tick>& run_on, bool may_fork) {
  if (const std::optional<Trial> hasty = lab.in_haste(lab.baseline_trial())) {
    if (Loads loads = load_under(lab, *hasty, ticks, run_on, may_fork); loads.agreed) return loads;
  }
  return load_under(lab, lab.baseline_trial(), ticks, run_on, may_fork);
}

}  // namespace sametick::harness
