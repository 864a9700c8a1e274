#include <algorithm>
#include <cmath>

#include "fail.hpp"
#include "scheduler.hpp"

namespace sametick::detail {
namespace {

// Often enough to give memory back soon, and seldom enough that a page which refills at once keeps its
// memory.
constexpr std::uint64_t kEntriesPerTrim = 128;

Time time_of(Duration delta, std::int64_t elapsed, std::uint64_t tick) {
  const double in_seconds = static_cast<double>(delta.count()) / static_cast<double>(Duration::period::den);
  return {.dt = static_cast<float>(in_seconds), .delta = delta, .elapsed = Duration(elapsed), .tick = tick};
}

std::int64_t add_time(std::int64_t time, Duration delta) {
  if (delta.count() > kTimeMax - time) fail({"simulated time has passed its limit of 200 years"});
  return time + delta.count();
}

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

std::span<const std::byte> queued_commands(const Node& node) {
  if (node.queue == nullptr) return node.work.lane.commands;
  const auto& queue = read_own<RawBuffer>(*node.queue);
  return {static_cast<const std::byte*>(queue.data), queue.size};
}

}  // namespace

// Brackets each entry into the schedule.
class Scheduler::Running {
 public:
  explicit Running(Scheduler& scheduler) : scheduler_(scheduler) {
    scheduler.require_idle("run the world");
    if (scheduler.in_frame_) fail({"cannot run the world while it is running"});
    scheduler.start();
    if (++scheduler.entries_ % kEntriesPerTrim == 0) scheduler.storage_.trim();
    scheduler.watching_ = scheduler.observer != nullptr && scheduler.observer->watching();
    scheduler.stopped_ = false;
    scheduler.in_frame_ = true;
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  // After an exception the tick is half done, but the world can still be restored.
  ~Running() {
    scheduler_.in_frame_ = false;
    if (!finished_) scheduler_.discard_work();
  }

  void finish() {
    scheduler_.deliver_events();
    finished_ = true;
  }

 private:
  FloatModePin pin_;
  Scheduler& scheduler_;
  bool finished_ = false;
};

void Scheduler::discard_work() {
  for (Node* node : declared_order_) {
    node->work.lane.commands.clear();
    node->work.lane.clear_output();
    node->work.lane.failure = nullptr;
    node->work.restart_placeholders();
    node->outbox.clear();
    for (Inbox& inbox : node->inboxes) {
      for (Inbox::Source& source : inbox.sources) source.taken = 0;
    }
  }
  senders_.clear();
}

void Scheduler::simulate(Duration delta) {
  if (delta < Duration::zero()) fail({"a frame cannot last less than no time"});
  Running running(*this);
  ++frames_;
  lines.clear();
  frame_delta_ = std::min(delta, frame_clamp);
  if (time_scale != 1) {
    const double scaled = static_cast<double>(frame_delta_.count()) * time_scale;
    frame_delta_ = Duration(std::llround(std::min(scaled, static_cast<double>(kTimeMax))));
  }
  frame_paused_ = clock().paused;
  const Duration passed = frame_paused_ ? Duration::zero() : frame_delta_;
  frame_time_ = time_of(passed, add_time(frame_time_.elapsed.count(), passed), 0);
  for (Node* group : root().members) {
    if (group != presentation_) run_group(*group, frame_time_);
  }
  running.finish();
}

void Scheduler::present(std::uint32_t player) {
  Running running(*this);
  world_.set_singleton(Viewer{player});
  run_group(*presentation_, frame_time_);
  running.finish();
}

void Scheduler::tick() {
  Running running(*this);
  lines.clear();
  run_tick(std::nullopt);
  running.finish();
}

template <class F>
void Scheduler::run_steps(const Pacing& rate, std::int64_t& backlog, std::uint64_t parent_runs, bool is_tick,
                          F run_step) {
  // A tick's length is state, so that a system or a restore can change it.
  const bool clock_decides =
      is_tick && (rate.mode == Pacing::Mode::Fixed || rate.mode == Pacing::Mode::OneStep);
  for (std::uint32_t taken = 0; !stopped_; ++taken) {
    Duration left(backlog);
    const std::optional<Duration> step =
        next_step(rate, clock_decides ? Duration(clock().step) : rate.step, left, taken, parent_runs);
    if (left.count() < 0 || left.count() > kTimeMax || (step && *step < Duration::zero())) {
      fail({"a custom rate must give neither a negative step nor a negative backlog"});
    }
    const std::int64_t before = std::exchange(backlog, left.count());
    if (!step) return;
    if (!run_step(*step, clock_decides)) backlog = before;
  }
}

void Scheduler::run_group(Node& group, const Time& parent) {
  // With FixedStep disabled there are still ticks, as there are from `tick`, but they are empty.
  if ((!group.running && &group != fixed_step_) || &group == paused_group_ || stopped_) return;
  if (&group == fixed_step_) {
    // Simulation may have a rate of its own. While paused it has no time to give, and runs once a frame.
    backlog_ = add_time(backlog_, frame_paused_ ? frame_delta_ : parent.delta);
    run_steps(group.spec.rate, backlog_, ++simulation_runs_, true, [&](Duration step, bool clock_decides) {
      return run_tick(clock_decides ? std::nullopt : std::optional(step));
    });
  } else if (group.pace == nullptr || (group.per_frame() && frame_paused_)) {
    run_members(group, parent);
  } else {
    Pace& pace = write_own<Pace>(*group.pace);
    pace.backlog = add_time(pace.backlog, parent.delta);
    run_steps(group.spec.rate, pace.backlog, ++pace.parent_runs, false, [&](Duration step, bool) {
      pace.elapsed = add_time(pace.elapsed, step);
      run_members(group, time_of(step, pace.elapsed, parent.tick));
      // The tables may have been drained while the members ran.
      group.pace->columns[0].touch(0);
      return true;
    });
  }
}

bool Scheduler::run_tick(std::optional<Duration> delta) {
  deliver_events();
  if (observer != nullptr) {
    stopped_ = !observer->tick_begin();
    if (stopped_) return false;
    watching_ = observer->watching();
  }
  latch_inputs();
  for (Node* reader : readers_) ++reader->ticks_idle;
  for (Node* node : queue_owners_) node->turns = 0;
  Clock& now = edit_clock();
  const Duration passed = now.paused ? Duration::zero() : delta.value_or(Duration(now.step));
  now.elapsed = add_time(now.elapsed, passed);
  Node& group = now.paused ? *paused_group_ : *fixed_step_;
  const Time time = time_of(passed, now.elapsed, ++now.tick);
  if (group.running) run_members(group, time);
  deliver_events();
  if (observer != nullptr) {
    observer->tick_end();
    watching_ = observer->watching();
  }
  return true;
}

void Scheduler::run_members(Node& group, const Time& time) {
  play_commands(group, Activity::PlaybackAtBegin);
  const bool serial = watching_ || executor == nullptr || executor->workers() < 2;
  std::size_t begin = 0;
  for (const std::size_t end : group.batch_ends) {
    const std::span<Node* const> batch(group.order.data() + begin, end - begin);
    begin = end;
    if (!serial && batch.size() > 1) {
      run_side_by_side(batch, time);
      continue;
    }
    for (Node* node : batch) {
      if (node->spec.group) {
        run_group(*node, time);
      } else if (due(*node)) {
        run_system(*node, time);
      }
    }
  }
  play_commands(group, Activity::PlaybackAtEnd);
}

bool Scheduler::due(const Node& node) const {
  return node.running && !stopped_ && !(node.per_frame() && frame_paused_ && !node.runs_while_paused);
}

void Scheduler::run_system(Node& node, const Time& time) {
  if (watching_) observer->begin(node.id, Activity::System);
  const std::size_t commands_before = node.work.lane.commands.size();
  prepare(node);
  {
    const Override guard(storage_.guarded, true);
    const Override in_system(storage_.in_system, true);
    execute(node, time);
  }
  finish(node, commands_before);
  if (watching_) observer->end();
}

void Scheduler::run_side_by_side(std::span<Node* const> batch, const Time& time) {
  for (Node* node : batch) {
    if (due(*node)) prepare(*node);
  }
  {
    const Override guard(storage_.guarded, true);
    const Override in_system(storage_.in_system, true);
    run_jobs(batch.size(), [&](std::size_t index) {
      try {
        if (due(*batch[index])) execute(*batch[index], time);
      } catch (...) {
        batch[index]->work.lane.failure = std::current_exception();
      }
    });
  }
  for (Node* node : batch) {
    if (node->work.lane.failure) std::rethrow_exception(node->work.lane.failure);
    if (due(*node)) finish(*node, 0);
  }
}

// `prepare` and `finish` touch what systems share, so they run on the scheduler's thread.
void Scheduler::prepare(Node& node) {
  for (const Watch& watch : node.watches) storage_.drain(*watch.watched);
  for (Table* table : node.watched_writes) storage_.drain(*table);
  if (!node.inboxes.empty()) collect_events(node);
}

void Scheduler::execute(Node& node, const Time& group_time) {
  const Time time = node.per_frame() ? stamped(group_time) : group_time;
  const Scope scope(storage_, &node, node.work.lane, &time, false);
  node.work.lane.sort_key = 0;
  node.ran = false;
  if (node.spec.only && !storage_.alive(*node.spec.only)) return;
  const FloatModePin pin;  // A system may call a library that changes the mode.
  const Call call{world_, storage_, time, node.spec.parallel, node.spec.only.value_or(Entity{})};
  for (const Body& condition : node.spec.conditions) {
    if (!condition.run(condition.callable.get(), call)) return;
  }
  node.ran = node.spec.body.run(node.spec.body.callable.get(), call);
}

void Scheduler::finish(Node& node, std::size_t commands_before) {
  // A filter does not see its own system's writes. Nor does a filter in a tick see those of a per-frame
  // system, which may legally write local fields.
  for (const Watch& watch : node.watches) {
    storage_.drain(*watch.watched, watch.pending, node.per_frame());
    for (std::size_t side = 0; node.ran && side < (node.per_frame() ? kSides : 1); ++side)
      write_own<RawBuffer>(*watch.pending, side).size = 0;
  }
  for (Table* table : node.watched_writes) storage_.drain(*table, nullptr, true);
  if (node.ran) node.ticks_idle = 0;
  if (node.queue != nullptr) ++node.turns;
  for (const Inbox& inbox : node.inboxes) {
    if (node.ran && read_own<RawBuffer>(*inbox.queue).size != 0) write_own<RawBuffer>(*inbox.queue).size = 0;
  }
  if (node.work.lane.used) take_output(node, commands_before);
  if (node.work.lane.commands.empty()) node.work.restart_placeholders();
}

void Scheduler::take_output(Node& node, std::size_t commands_before) {
  Lane& lane = node.work.lane;
  for (const Type* type : lane.new_types) storage_.table(*type);
  if (watching_ && !node.per_frame()) {
    for (const auto queue : {std::span(lane.commands).subspan(commands_before), std::span(lane.events)}) {
      if (const Bytes synced = synced_records(shapes_in(storage_), queue); !synced.empty())
        observer->queued(synced);
    }
    for (const Draws& draws : lane.draws) observer->drew(draws.stream, draws.count);
  }
  if (!lane.events.empty()) {
    if (node.outbox.empty()) senders_.push_back(&node);
    player_.append_sorted(lane.events, node.outbox);
  }
  if (node.queue != nullptr && !lane.commands.empty()) {
    std::memcpy(write_own<RawBuffer>(*node.queue).extend(lane.commands.size(), 1), lane.commands.data(),
                lane.commands.size());
    lane.commands.clear();
  }
  collect_lines(lane);
}

void Scheduler::collect_lines(Lane& lane) {
  lines.insert(lines.end(), lane.lines.begin(), lane.lines.end());
  lane.clear_output();
}

void Scheduler::play_commands(const Node& group, Activity when) {
  const std::vector<Node*>& systems =
      when == Activity::PlaybackAtBegin ? group.plays_at_begin : group.plays_at_end;
  if (systems.empty()) return;
  if (watching_) observer->begin(group.id, when);
  for (Node* node : systems) {
    const std::span<const std::byte> queue = queued_commands(*node);
    if (queue.empty()) continue;
    const Override guard(storage_.guarded, true);
    const Scope scope(storage_, node, node->work.lane, nullptr, false);
    player_.play_commands(storage_, queue);
    if (node->queue != nullptr) write_own<RawBuffer>(*node->queue).size = 0;
    node->work.lane.commands.clear();
    node->work.restart_placeholders();
  }
  if (watching_) observer->end();
}

std::uint32_t Scheduler::queue_tag(const Node& node) const {
  // In a tick the tag is digested, and the queue's size is not, as it may hold local commands.
  if (!node.per_frame()) return static_cast<std::uint32_t>(mix(mix(node.key + clock().tick) + node.turns));
  const std::uint64_t waiting = node.queue != nullptr ? queued_commands(node).size() : 0;
  return static_cast<std::uint32_t>(mix(mix(node.key + frames_) + waiting));
}

// A frame's ticks run in the middle of it, so these two fields change between its systems.
Time Scheduler::stamped(Time time) const {
  time.tick = clock().tick;
  time.fraction =
      static_cast<float>(std::min(1.0, static_cast<double>(backlog_) / static_cast<double>(clock().step)));
  return time;
}

Time Scheduler::time() const {
  const Scope* scope = Scope::current(storage_);
  if (scope != nullptr && scope->time != nullptr) return *scope->time;
  return stamped(time_of(Duration(clock().paused ? 0 : clock().step), clock().elapsed, 0));
}

}  // namespace sametick::detail
