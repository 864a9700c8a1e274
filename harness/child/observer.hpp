#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "child/eventful_ticks.hpp"
#include "child/subject.hpp"
#include "protocol/plan.hpp"
#include "trace/trace_writer.hpp"

namespace sametick::harness {

// Looks at a run's state as closely as its plan asks, and writes the trace.
class Observer {
 public:
  Observer(const Plan& plan, const Scenario& scenario, const Subject& subject, ByteSink& sink, Reply& reply);

  // The subject was loaded or replaced, so its stamps mean nothing.
  void forget_stamps() { view_.forget_stamps(); }
  // Whether the steps that lead to this tick are wanted.
  [[nodiscard]] bool wants_steps(Tick tick) const;
  [[nodiscard]] bool wants_draws(Tick tick) const { return wants_steps(tick) && !plan_.recording.anonymous; }
  // A phase has ended. `step` has what it queued and drew.
  void add_step(Subject& subject, Tick tick, Step step);
  // In a probe, blames on a hook whatever has changed since the last step.
  void add_gap(Subject& subject, Tick tick, OwnPhase hook);
  // Returns false if the digest is not the expected one.
  bool end_tick(Subject& subject, Tick tick, const std::vector<InputValue>& inputs, const Labels& labels);
  [[nodiscard]] std::uint64_t last_digest() const { return last_digest_; }
  // For the tick that ended last.
  void add_checkpoint(Checkpoint checkpoint);
  void finish();

 private:
  [[nodiscard]] bool probes(Tick tick) const;
  [[nodiscard]] bool shows(Tick tick) const;
  [[nodiscard]] bool stores_state(Tick tick);
  void look(Subject& subject, ShowOptions options);
  void examine(Tick tick, const std::vector<InputValue>& inputs, const Labels& labels);
  void write_held_record();

  const Plan& plan_;
  Reply& reply_;
  const Scenario& scenario_;
  StateView view_;
  TraceWriter writer_;
  // For each phase, the synced components that it writes, by name; or none for all.
  std::vector<std::optional<std::vector<std::uint32_t>>> writes_;
  std::multimap<Tick, std::uint32_t> expectations_;
  std::size_t state_range_ = 0;
  std::vector<Step> steps_;
  std::uint64_t last_digest_ = 0;
  TickRecord held_;  // Until the next tick ends, as a checkpoint may follow.
  bool is_holding_ = false;
  std::optional<std::uint64_t> first_content_;
  EventfulTicks eventful_;
};

}  // namespace sametick::harness
