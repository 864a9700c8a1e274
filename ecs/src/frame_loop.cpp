#include "frame_loop.hpp"

#include "fail.hpp"

namespace sametick::detail {
namespace {

// The length of a group's next step, which is taken out of `backlog`; or nothing if no step is due.
std::optional<Duration> next_step(const Pacing& rate, Duration step, Duration& backlog, std::uint32_t taken,
                                  std::uint64_t parent_runs) {
  switch (rate.mode) {
    case Pacing::Mode::Fixed:
      if (backlog < step) break;
      if (rate.catch_up.steps_max == 0 || taken < rate.catch_up.steps_max) {
        backlog -= step;
        return step;
      }
      if (rate.catch_up.drop_backlog) backlog %= step;
      break;
    case Pacing::Mode::OneStep:
      backlog = {};
      if (taken == 0) return step;
      break;
    case Pacing::Mode::Variable:
      if (backlog >= step) return std::exchange(backlog, {});
      break;
    case Pacing::Mode::Every:
      if (taken == 0 && parent_runs % rate.runs == 0) return std::exchange(backlog, {});
      break;
    case Pacing::Mode::Custom:
      return rate.next_step(backlog, taken);
    case Pacing::Mode::WithParent:
      break;
  }
  return std::nullopt;
}

}  // namespace

void FrameLoop::simulate(Duration delta) {
  clock_.begin_frame(delta);
  for (Node* group : tree_.root().members) {
    if (group != &tree_.presentation()) run_group(*group, clock_.frame.time);
  }
}

void FrameLoop::present() { run_group(tree_.presentation(), clock_.frame.time); }

template <class F>
void FrameLoop::run_steps(const Pacing& rate, std::int64_t& backlog, std::uint64_t parent_runs, bool is_tick,
                          F run_step) {
  // A tick's length is state, so that a system or a restore can change it.
  const bool clock_decides =
      is_tick && (rate.mode == Pacing::Mode::Fixed || rate.mode == Pacing::Mode::OneStep);
  for (std::uint32_t taken = 0; !observation_.stopped; ++taken) {
    Duration left(backlog);
    const std::optional<Duration> step =
        next_step(rate, clock_decides ? Duration(clock_.state().step) : rate.step, left, taken, parent_runs);
    if (left.count() < 0 || left.count() > kTimeMax || (step && *step < Duration::zero())) {
      fail({"a custom rate must give neither a negative step nor a negative backlog"});
    }
    const std::int64_t before = std::exchange(backlog, left.count());
    if (!step) return;
    if (!run_step(*step, clock_decides)) backlog = before;
  }
}

void FrameLoop::run_group(Node& group, const Time& parent) {
  // With FixedStep disabled there are still ticks, as there are from `tick`, but they are empty.
  if ((!group.running && &group != &tree_.fixed_step()) || &group == &tree_.paused_group() ||
      observation_.stopped)
    return;
  if (&group == &tree_.fixed_step()) {
    // Simulation may have a rate of its own. While paused it has no time to give, and runs once a frame.
    clock_.frame.backlog =
        add_time(clock_.frame.backlog, clock_.frame.paused ? clock_.frame.delta : parent.delta);
    run_steps(group.spec.rate, clock_.frame.backlog, ++clock_.frame.simulation_runs, true,
              [&](Duration step, bool clock_decides) {
                return run_tick(clock_decides ? std::nullopt : std::optional(step));
              });
  } else if (group.pace == nullptr || (group.per_frame() && clock_.frame.paused)) {
    run_members(group, parent);
  } else {
    Pace& pace = write_own<Pace>(*group.pace);
    pace.backlog = add_time(pace.backlog, parent.delta);
    run_steps(group.spec.rate, pace.backlog, ++pace.parent_runs, false, [&](Duration step, bool) {
      pace.elapsed = add_time(pace.elapsed, step);
      run_members(group, time_of(step, pace.elapsed, parent.tick));
      // A member may have drained the table, which would hide the next write to `pace`.
      group.pace->columns[0].touch(0);
      return true;
    });
  }
}

bool FrameLoop::run_tick(std::optional<Duration> delta) {
  events_.deliver();
  if (observation_.observer != nullptr) {
    observation_.stopped = !observation_.observer->tick_begin();
    if (observation_.stopped) return false;
    observation_.watching = observation_.observer->watching();
  }
  inputs_.latch();
  player_commands_.latch(events_);
  events_.begin_tick();
  systems_.begin_tick();
  const Time time = clock_.begin_tick(delta);
  Node& group = clock_.state().paused ? tree_.paused_group() : tree_.fixed_step();
  if (group.running) run_members(group, time);
  events_.deliver();
  if (observation_.observer != nullptr) {
    observation_.observer->tick_end();
    observation_.watching = observation_.observer->watching();
  }
  return true;
}

void FrameLoop::run_members(Node& group, const Time& time) {
  systems_.play_commands(group, Activity::PlaybackAtBegin);
  const bool serial = !systems_.may_run_side_by_side();
  std::size_t begin = 0;
  for (const std::size_t end : group.batch_ends) {
    const std::span<Node* const> batch(group.order.data() + begin, end - begin);
    begin = end;
    if (!serial && batch.size() > 1) {
      systems_.run_side_by_side(batch, time);
      continue;
    }
    for (Node* node : batch) {
      if (node->spec.group) {
        run_group(*node, time);
      } else if (systems_.due(*node)) {
        systems_.run_system(*node, time);
      }
    }
  }
  systems_.play_commands(group, Activity::PlaybackAtEnd);
}

}  // namespace sametick::detail
