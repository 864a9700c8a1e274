#include "child/run_plan.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "base/self.hpp"
#include "child/inspector.hpp"
#include "child/observer.hpp"
#include "child/runtime.hpp"
#include "shim/client/link.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

// Frame times around a rate, a quarter either way, with a stall of several frames or steps now and then.
class FrameClock {
 public:
  FrameClock(const Variation& variation, std::int64_t step)
      : rate_(variation.frame_rate), step_(step), random_(variation.jitter_seed) {}

  std::int64_t next(Tick tick) {
    if (rate_ == 0) return step_;
    const std::int64_t period = SAMETICK_TIME_PER_SECOND / rate_;
    // Some engines take a very long frame for a pause in the debugger, and drop it.
    const bool was_idle = std::exchange(tick_, tick) == tick;
    if (was_idle && period > 2 * step_) return step_;
    const std::int64_t longer = std::max(period, step_);
    if (++frames_ == kFirstStall || random_.below(kFramesPerStall) == 0) return longer * 2 + upto(longer * 3);
    return period - period / 4 + upto(period / 2 + 1);
  }

 private:
  static constexpr std::uint64_t kFirstStall = 5;
  static constexpr std::uint64_t kFramesPerStall = 40;
  std::int64_t upto(std::int64_t bound) {
    return static_cast<std::int64_t>(random_.below(static_cast<std::uint64_t>(bound)));
  }

  std::int64_t rate_;
  std::int64_t step_;
  SeededRandom random_;
  std::uint64_t frames_ = 0;
  Tick tick_ = ~Tick{0};  // Before the last frame.
};

// Ascending ticks at which to save, as soon as a frame has reached them and the save hook agrees.
class Agenda {
 public:
  template <class Ticks>
  explicit Agenda(const Ticks& ticks) : ticks_(ticks.begin(), ticks.end()) {}
  std::optional<Checkpoint> save_if_due(Match& match, SaveSlot slot = SaveSlot::kNone) {
    if (next_ == ticks_.size() || ticks_[next_] > match.tick()) return std::nullopt;
    std::optional<Checkpoint> checkpoint = match.save(slot);
    while (checkpoint && next_ < ticks_.size() && ticks_[next_] <= match.tick()) ++next_;
    return checkpoint;
  }

 private:
  std::vector<Tick> ticks_;
  std::size_t next_ = 0;
};

// Random bytes would be nothing valid, so such an input is left out unless it is a declared command.
std::vector<InputValue> plausible_inputs(const Schema& schema, std::uint64_t seed, Tick tick) {
  std::vector<InputValue> inputs = random_inputs(schema, seed, tick);
  std::erase_if(inputs, [&](const InputValue& each) {
    return schema.inputs[each.input].type == Type::kBytes && !schema.inputs[each.input].is_command;
  });
  return inputs;
}

void roll_back(Match& match, const Checkpoint& checkpoint, const Scenario& scenario, std::uint32_t depth,
               InputFeed& later_inputs) {
  const Schema& schema = match.subject().description().schema;
  enum class Mistake : std::uint8_t { kMashing, kHolding, kMissing, kTooSoon, kCount };
  const auto mistake = static_cast<Mistake>(
      SeededRandom(scenario.seed, checkpoint.tick).below(static_cast<std::uint64_t>(Mistake::kCount)));
  const std::uint64_t seed = scenario.seed + checkpoint.tick + 1;
  match.run_unrecorded(depth, [&](Tick tick) -> std::optional<std::vector<InputValue>> {
    // The first is guessed right, so that what the scenario itself does is rolled back too.
    if (tick == checkpoint.tick + 1) return std::nullopt;
    if (mistake == Mistake::kMissing) return std::vector<InputValue>();
    if (mistake == Mistake::kTooSoon) return later_inputs.at(tick + depth);
    return plausible_inputs(schema, seed, mistake == Mistake::kHolding ? 0 : tick);
  });
  match.load(checkpoint);
}

void abandon_another_match(const Simulation& simulation, Scenario scenario, const Variation& variation,
                           Progress& progress) {
  scenario.seed = variation.abandoned_seed;
  scenario.start.reset();
  Match match(simulation, scenario, variation, progress);
  match.start();
  // The rest of the script may name entities that another match does not have.
  match.run_unrecorded(variation.abandoned_ticks, [&](Tick tick) {
    return plausible_inputs(match.subject().description().schema, scenario.seed, tick);
  });
  match.subject().teardown();
}

void abandon_own_matches(const Simulation& simulation, Plan plan, Progress& progress) {
  plan.work = Work::kLoadInOneInstance;  // An observer then only compares digests.
  std::vector<Tick> ends = plan.variation.abandoned_earlier;
  ends.push_back(plan.variation.abandoned_ticks);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    Match match(simulation, plan.scenario, plan.variation, progress);
    StringSink unused_trace;
    Reply unused_reply;
    std::optional<Observer> observer;
    if (index > 0)
      match.observe_with(&observer.emplace(plan, plan.scenario, match.subject(), unused_trace, unused_reply));
    match.start();
    while (!match.has_diverged() && match.tick() < ends[index])
      match.run_frame(match.subject().step(), ends[index]);
    if (match.has_diverged()) throw RunError("a match went another way after an earlier one was abandoned");
    match.subject().teardown();
  }
}

void play_plan(const Plan& plan, ByteSink& trace, Progress& progress, Reply& reply, Inspector* inspector) {
  const Scenario& scenario = plan.scenario;
  const Simulation& simulation = simulation_named(scenario.simulation);
  const Variation& variation = plan.variation;
  shim::configure(variation.surroundings, plan.name_callers);
  runtime::begin_run(plan, progress);
  const auto set_pass = [&](Pass pass) {
    if (inspector != nullptr) inspector->set_pass(pass);
  };
  if (variation.abandoned_ticks > 0) {
    set_pass(Pass::kEarlierMatch);
    // A game may refuse random inputs, and the script may not fit another seed's world.
    reply.is_unplayable = variation.abandoned_seed != scenario.seed;
    reply.is_unplayable ? abandon_another_match(simulation, scenario, variation, progress)
                        : abandon_own_matches(simulation, plan, progress);
    reply.is_unplayable = false;
    set_pass(Pass::kKept);
  }

  Match match(simulation, scenario, variation, progress, plan.breakpoint, inspector);
  Observer observer(plan, scenario, match.subject(), trace, reply);
  match.observe_with(&observer);
  if (plan.start.has_value()) {
    match.start_from(*plan.start);
  } else {
    match.start();
  }

  FrameClock clock(variation, match.subject().step());
  Agenda checkpoints(plan.recording.checkpoint_ticks);
  Agenda saves(variation.save_ticks);
  Agenda reloads(variation.reload_ticks);
  Agenda rollbacks(variation.rollback_ticks);
  std::optional<InputFeed> later_inputs;
  while (!match.has_diverged()) {
    if (auto checkpoint = checkpoints.save_if_due(match)) observer.add_checkpoint(std::move(*checkpoint));
    if (match.tick() >= plan.last_tick) break;
    if (inspector != nullptr && inspector->is_trying()) {
      match.run_frame(match.subject().step(), plan.last_tick);
      continue;
    }
    saves.save_if_due(match, SaveSlot::kToDiscard);
    if (const auto checkpoint = reloads.save_if_due(match)) {
      match.replace_subject();
      match.load(*checkpoint);
    }
    if (const auto checkpoint = rollbacks.save_if_due(match, SaveSlot::kToLoad)) {
      if (!later_inputs) later_inputs.emplace(scenario, match.subject().description().schema);
      roll_back(match, *checkpoint, scenario, variation.rollback_depth, *later_inputs);
    }
    match.run_frame(clock.next(match.tick()), plan.last_tick);
  }
  observer.finish();
  if (plan.examine) reply.peak_memory_bytes = peak_memory_bytes();
  match.report(reply);
  match.subject().teardown();
  shim::report(reply.shim);
  runtime::name_places(reply.shim);
}

}  // namespace

void describe_plan(const Plan& plan, Progress& progress, Reply& reply) {
  Described& described = reply.described;
  for (const auto& [name, simulation] : registered_simulations())
    described.simulations[name] = simulation.summary;
  if (!registered_simulations().contains(plan.scenario.simulation)) return;
  shim::configure(plan.variation.surroundings, false);
  try {
    Match match(simulation_named(plan.scenario.simulation), plan.scenario, plan.variation, progress);
    described.description = match.subject().description();
    described.description->runtime = runtime::description();
    match.report(reply);
    match.subject().teardown();
  } catch (const RefusedParam& refusal) {
    described.refused_param = {refusal.name, refusal.what()};
  }
}

// A run that is inspected must have its stack where a plain one has, so both go through this function.
void run_plan(const Plan& plan, ByteSource& orders, ByteSink& output, Progress& progress, Reply& reply) {
  const auto inspector =
      plan.work == Work::kInspect ? std::make_unique<Inspector>(plan, orders, output, progress) : nullptr;
  StringSink unused_trace;
  try {
    play_plan(plan, inspector ? unused_trace : output, progress, reply, inspector.get());
  } catch (const std::exception&) {
    if (inspector) inspector->end_if_trying();
    throw;
  }
  if (inspector) inspector->end_if_trying();
}

}  // namespace sametick::harness
