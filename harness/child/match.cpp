#include "child/match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "child/inspector.hpp"
#include "child/observer.hpp"
#include "child/script.hpp"
#include "child/stopwatch.hpp"
#include "process/modules.hpp"
#include "scenario/player_commands.hpp"
#include "shim/client/link.hpp"
#include "state/hash.hpp"

namespace sametick::harness {
namespace {

Scenario told_to_engine(const Scenario& scenario, const OtherMatch& other) {
  Scenario told{.seed = scenario.seed, .tick_rate = scenario.tick_rate, .params = scenario.params};
  other.apply_to(told);
  return told;
}

}  // namespace

Match::Match(const Simulation& simulation, const Scenario& scenario, const Variation& variation,
             Progress& progress, std::optional<Breakpoint> breakpoint, Inspector* inspector)
    : simulation_(simulation),
      scenario_(scenario),
      variation_(variation),
      setup_(told_to_engine(scenario, variation.set_up_for)),
      progress_(progress),
      breakpoint_(std::move(breakpoint)),
      inspector_(inspector) {
  progress_.tick = 0;
  reach(0, {});
  if (inspector_ != nullptr) inspector_->begin(0, {});
  set_up_subject();
  if (inspector_ != nullptr) inspector_->adopt(*subject_);
}

Match::~Match() = default;

void Match::set_up_subject() {
  hook_ = OwnPhase::kSetup;
  subject_.emplace(simulation_, setup_, static_cast<Driver&>(*this));
  shim::begin_tick(0);
  subject_->setup();
  const Description& description = subject_->description();
  if (description.has_hook(Hook::kSetWorkers)) subject_->set_workers(std::max(variation_.workers, 1U));
  if (!variation_.order.empty()) {
    std::vector<sametick_phase> order(variation_.order.begin(), variation_.order.end());
    std::vector<sametick_phase> all(description.engine_phases());
    std::iota(all.begin(), all.end(), 0);
    if (!std::is_permutation(order.begin(), order.end(), all.begin(), all.end())) {
      throw RunError("the order of phases to run is for another schedule than this build's");
    }
    subject_->reorder(order);
  }
  ++progress_.steps;
}

void Match::replace_subject() {
  subject_->teardown();
  const Schema schema = subject_->description().schema;
  const std::size_t phases = subject_->description().phases.size();
  set_up_subject();
  if (subject_->description().schema != schema || subject_->description().phases.size() != phases) {
    throw RunError("setup declared another schema or other phases when it was called again");
  }
}

void Match::start() {
  if (scenario_.start) return start_from(*scenario_.start);
  if (observer_ != nullptr) {
    observer_->add_step(*subject_, 0, {.phase = subject_->description().index_of(OwnPhase::kSetup)});
  }
  run_script(0);
  if (observer_ != nullptr) has_diverged_ = !observer_->end_tick(*subject_, 0, {}, labels_);
  if (inspector() != nullptr) inspector()->end_tick(0, observer_->last_digest());
}

void Match::start_from(const Checkpoint& checkpoint) {
  reach(checkpoint.tick, {}, Hook::kLoad);
  Observer* const observer = std::exchange(observer_, nullptr);
  load_without_stopping(checkpoint, checkpoint.save);
  observer_ = observer;
  if (observer_ == nullptr) return;
  feed_ = std::make_unique<InputFeed>(scenario_, subject_->description().schema);
  has_diverged_ = !observer_->end_tick(*subject_, tick_, tick_ > 0 ? feed_->at(tick_) : inputs_, labels_);
  observer_->add_checkpoint(checkpoint);
}

std::optional<Checkpoint> Match::save(SaveSlot slot) {
  reach(tick_ + 1, {}, Hook::kSave);
  std::optional<std::string> bytes = subject_->save(slot);
  note_gap(OwnPhase::kSave);
  effects_.add_save(bytes.has_value());
  if (!bytes) return std::nullopt;
  return Checkpoint{tick_, std::move(*bytes), labels_};
}

void Match::load(const Checkpoint& checkpoint, std::string_view save) {
  reach(checkpoint.tick + 1, {}, Hook::kLoad);
  load_without_stopping(checkpoint, save);
}

void Match::load_without_stopping(const Checkpoint& checkpoint, std::string_view save) {
  progress_.tick = tick_ = checkpoint.tick;
  labels_ = checkpoint.labels;
  subject_->load(save);
  if (observer_ != nullptr) observer_->forget_stamps();
  note_gap(OwnPhase::kLoad);
}

void Match::run_frame(std::int64_t elapsed, Tick last) {
  const Tick before = tick_;
  last_ = last;
  hook_ = OwnPhase::kFrame;
  is_in_frame_ = true;
  shim::begin_frame();
  reach(tick_ + 1, {}, Hook::kFrame);
  if (subject_->runs_frames()) {
    subject_->frame(elapsed);
  } else {
    run_due_ticks(elapsed);
  }
  is_in_frame_ = false;
  if (is_in_tick_) throw Misuse("the frame hook returned between sametick_tick_begin and sametick_tick_end");
  note_gap(OwnPhase::kFrame);
  if (variation_.presented_player > 0 && (inspector_ == nullptr || !inspector_->is_trying())) {
    hook_ = OwnPhase::kPresent;
    reach(tick_ + 1, {}, Hook::kPresent);
    subject_->present(variation_.presented_player - 1);
    note_gap(OwnPhase::kPresent);
  }
  effects_.add_frame(tick_ - before);
}

void Match::run_due_ticks(std::int64_t elapsed) {
  const std::int64_t step = subject_->step();
  backlog_ += elapsed;
  for (std::int64_t due = backlog_ / step; due > 0 && tick_begin(); --due) {
    subject_->tick();
    tick_end();
  }
  backlog_ %= step;
}

void Match::run_unrecorded(Tick ticks, const Guess& guess) {
  guess_ = guess;
  if (inspector_ != nullptr) inspector_->set_pass(Pass::kRolledBack);
  for (const Tick last = tick_ + ticks; tick_ < last;) run_frame(subject_->step(), last);
  if (inspector_ != nullptr) inspector_->set_pass(Pass::kKept);
  guess_ = nullptr;
}

void Match::report(Reply& reply) const {
  reply.modules = loaded_builds();  // Before teardown, which may unload the game's libraries.
  reply.hit_breakpoint = breakpoint_.was_hit();
  effects_.report(reply);
}

void Match::cross(Realm from, Realm to) {
  if (from == Realm::kEngine) shim::leave();
  if (from == Realm::kAside) shim::leave_aside();
  if (to == Realm::kEngine) shim::enter();
  if (to == Realm::kAside) shim::enter_aside();
}

Hook Match::exchange_hook(Hook hook) {
  const Hook before = progress_.hook.load(std::memory_order_relaxed);
  progress_.hook.store(hook, std::memory_order_relaxed);
  return before;
}

void Match::call_hook(void (*body)(void*), void* context) { shim::call_hook(body, context); }

void Match::note_gap(OwnPhase hook) {
  if (observer() != nullptr) observer()->add_gap(*subject_, tick_ + 1, hook);
}

// Ticks that are run ahead and then rolled back are not the ones that a finding names.
void Match::reach(Tick tick, std::string_view system, Hook hook) {
  if (!guess_) breakpoint_.reach(tick, system, hook);
}

void Match::run_script(Tick tick) {
  const auto is_earlier = [](const Edit& edit, Tick bound) { return edit.tick < bound; };
  auto edit = std::lower_bound(scenario_.edits.begin(), scenario_.edits.end(), tick, is_earlier);
  if (edit == scenario_.edits.end() || edit->tick != tick) return;
  reach(tick, "script");
  progress_.set_phase("script");
  shim::spare_floats(true);
  for (; edit != scenario_.edits.end() && edit->tick == tick; ++edit) apply_edit(*edit, *subject_, labels_);
  shim::spare_floats(false);
  progress_.set_phase({});
  if (observer() != nullptr) {
    observer()->add_step(*subject_, tick, {.phase = subject_->description().index_of(OwnPhase::kScript)});
  }
}

bool Match::tick_begin() {
  if (!is_in_frame_ || is_in_tick_)
    throw Misuse("sametick_tick_begin belongs in the frame hook, once for each step");
  was_refused_ = tick_ >= last_ || has_diverged_ || subject_->has_failed();
  if (was_refused_) return false;
  note_gap(OwnPhase::kFrame);
  progress_.tick = tick_ + 1;
  if (inspector() != nullptr) inspector()->begin(tick_ + 1, {});
  shim::begin_tick(tick_ + 1);
  is_in_tick_ = true;
  hook_ = OwnPhase::kTick;
  reach(tick_ + 1, {});
  if (!feed_) feed_ = std::make_unique<InputFeed>(scenario_, subject_->description().schema);
  const std::optional<std::vector<InputValue>> guessed = guess_ ? guess_(tick_ + 1) : std::nullopt;
  inputs_ = guessed ? *guessed : feed_->at(tick_ + 1);
  subject_->set_inputs(inputs_);
  if (!guessed) run_script(tick_ + 1);
  // After the script, as a command may name what that has just spawned.
  const Schema& schema = subject_->description().schema;
  if (std::ranges::any_of(inputs_,
                          [&](const InputValue& each) { return schema.inputs[each.input].is_command; }))
    subject_->set_inputs(with_labels_replaced(schema, inputs_, labels_));
  if (stopwatch_ != nullptr) stopwatch_->begin_tick();
  return true;
}

void Match::tick_end() {
  if (!is_in_tick_ && was_refused_) return;
  if (!is_in_tick_) throw Misuse("sametick_tick_end was called without sametick_tick_begin");
  if (open_step_) {
    throw Misuse(fmt::format("the phase `{}` was still open at the end of the tick",
                             subject_->description().phases[open_step_->phase].name));
  }
  if (stopwatch_ != nullptr) stopwatch_->end_tick(tick_ + 1);
  note_gap(OwnPhase::kTick);
  is_in_tick_ = false;
  hook_ = OwnPhase::kFrame;
  ++tick_;
  ++progress_.steps;
  if (observer() != nullptr) has_diverged_ = !observer()->end_tick(*subject_, tick_, inputs_, labels_);
  if (inspector() != nullptr) inspector()->end_tick(tick_, observer_->last_digest());
  reach(tick_ + 1, {}, Hook::kFrame);  // The rest of this frame counts to the next tick.
}

bool Match::times_phases() const { return stopwatch_ != nullptr && stopwatch_->times_phases(); }

bool Match::watching_phases() const {
  if (hook_ == OwnPhase::kSetup) return false;
  if (times_phases()) return true;
  // A pinned run always watches, so that recording more detail does not change what the engine does.
  if (breakpoint_.is_set() || (variation_.pinned && variation_.workers <= 1)) return true;
  return observer() != nullptr && observer()->wants_steps(tick_ + 1);
}

void Match::phase_begin(std::uint32_t phase) {
  const Description& description = subject_->description();
  if (phase >= description.engine_phases()) throw Misuse("sametick_phase_begin was given no phase's handle");
  const std::string& name = description.phases[phase].name;
  if (open_step_) {
    throw Misuse(fmt::format("the phase `{}` began before `{}` had ended", name,
                             description.phases[open_step_->phase].name));
  }
  note_gap(hook_);
  open_step_ = Step{.phase = phase};
  effects_.add_phase(phase);
  progress_.set_phase(name);
  reach(tick_ + 1, name);
  if (inspector() != nullptr) inspector()->begin(tick_ + 1, name);
  if (times_phases()) stopwatch_->begin_phase();
}

void Match::phase_queued(std::string_view bytes) {
  if (!open_step_) throw Misuse("sametick_phase_queued was called outside a phase");
  if (!bytes.empty()) open_step_->queued = static_cast<std::uint32_t>(hash_bytes(bytes, open_step_->queued));
}

void Match::phase_drew(std::string_view stream, std::uint64_t draws) {
  if (!open_step_) throw Misuse("sametick_phase_drew was called outside a phase");
  if (draws > 0 && observer() != nullptr && observer()->wants_draws(tick_ + 1)) {
    open_step_->draws[std::string(stream)] += draws;
  }
}

void Match::phase_end() {
  if (!open_step_) throw Misuse("sametick_phase_end was called without sametick_phase_begin");
  if (subject_->has_failed()) return;  // The error is reported as this phase's.
  if (times_phases()) stopwatch_->end_phase(open_step_->phase, tick_ + 1);
  if (inspector() != nullptr)
    inspector()->end_phase(tick_ + 1, subject_->description().phases[open_step_->phase].name);
  Step step = std::move(*open_step_);
  open_step_.reset();
  if (observer() != nullptr) observer()->add_step(*subject_, tick_ + 1, std::move(step));
  progress_.set_phase({});
}

bool Match::job_order(std::uint32_t* order, std::uint32_t count) {
  if (count > 0 && inspector_ != nullptr && inspector_->order_jobs(order, count)) return true;
  const std::uint64_t seed = variation_.job_order_seed;
  // An engine that cannot be told to use one worker is pinned by running its jobs in turn.
  const bool pins_jobs = variation_.pinned && simulation_.hooks.set_workers == nullptr;
  if (count == 0 || (seed == 0 && !pins_jobs)) return false;
  if (count > 1) effects_.add_ordered_batch();
  std::iota(order, order + count, 0U);
  if (seed == 0) return true;
  // Reversed on every other tick, which swaps every pair of jobs.
  if (tick_ % 2 == seed % 2) {
    SeededRandom(seed, tick_).shuffle(order, count);
  } else {
    std::reverse(order, order + count);
  }
  return true;
}

}  // namespace sametick::harness
