#pragma once

#include <memory>
#include <optional>

#include "child/breakpoint.hpp"
#include "child/subject.hpp"
#include "child/variation_effects.hpp"
#include "protocol/plan.hpp"
#include "protocol/progress.hpp"
#include "scenario/input_feed.hpp"

namespace sametick::harness {

class Inspector;
class Observer;
class Stopwatch;

// One simulation from set-up to teardown, and the loop that steps it. It follows the parts of a variation
// that lie within a frame.
class Match final : private Driver {
 public:
  Match(const Simulation& simulation, const Scenario& scenario, const Variation& variation,
        Progress& progress, std::optional<Breakpoint> breakpoint = {}, Inspector* inspector = nullptr);
  ~Match() override;

  [[nodiscard]] Subject& subject() { return *subject_; }
  [[nodiscard]] Tick tick() const { return tick_; }
  // Whether a tick's digest was not the expected one.
  [[nodiscard]] bool has_diverged() const { return has_diverged_; }

  void observe_with(Observer* observer) { observer_ = observer; }
  void time_with(Stopwatch* stopwatch) { stopwatch_ = stopwatch; }

  // One of these makes the first tick.
  void start();
  void start_from(const Checkpoint& checkpoint);
  // Runs one frame, which may hold any number of ticks, but none after `last`.
  void run_frame(std::int64_t elapsed, Tick last);
  // The inputs of a tick, which then has no script; or nothing, for the scenario's own inputs and script.
  using Guess = std::function<std::optional<std::vector<InputValue>>(Tick)>;
  // Runs ticks that nobody records.
  void run_unrecorded(Tick ticks, const Guess& guess);
  // With a slot, only this instance of the simulation can load the result.
  // Returns nothing if the save hook says "not now".
  [[nodiscard]] std::optional<Checkpoint> save(SaveSlot slot = SaveSlot::kNone);
  void load(const Checkpoint& checkpoint) { load(checkpoint, checkpoint.save); }
  void load(const Checkpoint& checkpoint, std::string_view save);
  // Tears the simulation down, and sets it up afresh.
  void replace_subject();
  void report(Reply& reply) const;

 private:
  void cross(Realm from, Realm to) override;
  Hook exchange_hook(Hook hook) override;
  void call_hook(void (*body)(void*), void* context) override;
  bool tick_begin() override;
  void tick_end() override;
  [[nodiscard]] bool watching_phases() const override;
  void phase_begin(std::uint32_t phase) override;
  void phase_queued(std::string_view bytes) override;
  void phase_drew(std::string_view stream, std::uint64_t draws) override;
  void phase_end() override;
  bool job_order(std::uint32_t* order, std::uint32_t count) override;

  void set_up_subject();
  void load_without_stopping(const Checkpoint& checkpoint, std::string_view save);
  void run_due_ticks(std::int64_t elapsed);
  void run_script(Tick tick);
  void note_gap(OwnPhase hook);
  void reach(Tick tick, std::string_view system, Hook hook = Hook::kNone);
  [[nodiscard]] Observer* observer() const { return guess_ ? nullptr : observer_; }
  [[nodiscard]] Inspector* inspector() const { return guess_ ? nullptr : inspector_; }
  [[nodiscard]] bool times_phases() const;

  const Simulation& simulation_;
  const Scenario& scenario_;
  const Variation& variation_;
  const Scenario setup_;  // The seed, parameters and tick rate that the engine is told.
  Progress& progress_;
  // Not on the heap: the engine sees its address, which must not depend on what the harness has allocated.
  std::optional<Subject> subject_;
  std::unique_ptr<InputFeed> feed_;
  Observer* observer_ = nullptr;
  Stopwatch* stopwatch_ = nullptr;
  BreakpointTrap breakpoint_;
  Inspector* inspector_;
  VariationEffects effects_;
  Guess guess_;

  Tick tick_ = 0;  // The last that has ended.
  Tick last_ = 0;
  std::int64_t backlog_ = 0;  // For an engine without a loop of its own.
  bool is_in_frame_ = false;
  bool is_in_tick_ = false;
  bool was_refused_ = false;
  bool has_diverged_ = false;
  OwnPhase hook_ = OwnPhase::kSetup;
  std::optional<Step> open_step_;
  std::vector<InputValue> inputs_;
  Labels labels_;
};

}  // namespace sametick::harness
