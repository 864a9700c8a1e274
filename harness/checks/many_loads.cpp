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

  // Loads the save, or without one starts the match; and runs to the next of the ticks.
  LoadAnswer play(std::optional<Checkpoint> save) {
    LoadOrder order;
    order.save = save;
    const auto next = save ? std::upper_bound(ticks_.begin(), ticks_.end(), save->tick) : ticks_.begin();
    order.last_tick = next == ticks_.end() ? end_ : *next;
    loads_.suspect = std::move(save);
    run_.send(order);
    return next_answer();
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

bool chain_through_forks(Loader& loader) {
  LoadAnswer answer = loader.play(std::nullopt);
  while (answer.agreed && answer.save.has_value()) answer = loader.play(std::move(answer.save));
  return answer.agreed;
}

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
      if (!loader.play(std::move(saves.back())).agreed) return false;
    }
  }
  saver.finish();

  return true;
}

}  // namespace

Loads load_many(Lab& lab, const std::vector<Tick>& ticks, bool may_fork) {
  if (lab.options().on_run) lab.options().on_run();
  const Source& source = lab.baseline().source;
  Plan plan = lab.plan_for(lab.baseline_trial());
  lab.expect_baseline(plan);
  Plan serving = plan;
  serving.work = may_fork ? Work::kLoadInForksIfSafe : Work::kLoadInOneInstance;
  Loads loads;
  try {
    Loader loader(source.launcher, serving, ticks, loads);
    if (loads.were_forked ? chain_through_forks(loader) : load_latest_first(loader, source, plan, ticks))
      loader.finish();
  } catch (const RunFailure&) {  // NOLINT(bugprone-empty-catch): a fresh process will try the suspect again.
  }
  return loads;
}

}  // namespace sametick::harness
