#include "system_runner.hpp"

#include <cstring>

#include "tracking.hpp"

namespace sametick::detail {
namespace {

std::span<const std::byte> queued_commands(const Node& node) {
  if (node.queue == nullptr) return node.work.lane.commands;
  const auto& queue = read_own<RawBuffer>(*node.queue);
  return {static_cast<const std::byte*>(queue.data), queue.size};
}

}  // namespace

void SystemRunner::run_system(Node& node, const Time& time) {
  if (observation_.watching) observation_.observer->begin(node.id, Activity::System);
  const std::size_t commands_before = node.work.lane.commands.size();
  prepare(node);
  {
    const Override guard(storage_.guarded, true);
    const Override in_system(storage_.in_system, true);
    execute(node, time);
  }
  finish(node, commands_before);
  if (observation_.watching) observation_.observer->end();
}

void SystemRunner::run_side_by_side(std::span<Node* const> batch, const Time& time) {
  for (Node* node : batch) {
    if (due(*node)) prepare(*node);
  }
  {
    const Override guard(storage_.guarded, true);
    const Override in_system(storage_.in_system, true);
    workers_.run(batch.size(), [&](std::size_t index) {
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

// `prepare` and `finish` touch what systems share, so they never run as jobs.
void SystemRunner::prepare(Node& node) {
  for (const Watch& watch : node.watches) storage_.drain(*watch.watched);
  for (Table* table : node.watched_writes) storage_.drain(*table);
  if (!node.inboxes.empty()) EventRouter::collect(node);
  if (!node.trackers.empty()) find_changes(storage_, node);
}

void SystemRunner::execute(Node& node, const Time& group_time) {
  const Time time = node.per_frame() ? clock_.with_tick_progress(group_time) : group_time;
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

void SystemRunner::finish(Node& node, std::size_t commands_before) {
  // A filter does not see its own system's writes. Nor does a filter in a tick see those of a per-frame
  // system, which may legally write local fields.
  for (const Watch& watch : node.watches) {
    storage_.drain(*watch.watched, watch.pending, node.per_frame());
    for (std::size_t side = 0; node.ran && side < (node.per_frame() ? kSides : 1); ++side)
      write_own<RawBuffer>(*watch.pending, side).size = 0;
  }
  for (Table* table : node.watched_writes) storage_.drain(*table, nullptr, true);
  if (node.ran) node.ticks_idle = 0;
  if (!node.trackers.empty() && node.ran) mark_changes_seen(node);
  if (node.queue != nullptr) ++node.turns;
  for (const Inbox& inbox : node.inboxes) {
    if (node.ran && read_own<RawBuffer>(*inbox.queue).size != 0) write_own<RawBuffer>(*inbox.queue).size = 0;
  }
  if (node.work.lane.used) take_output(node, commands_before);
  if (node.work.lane.commands.empty()) node.work.restart_placeholders();
}

void SystemRunner::take_output(Node& node, std::size_t commands_before) {
  Lane& lane = node.work.lane;
  for (const Type* type : lane.new_types) storage_.table(*type);
  if (observation_.watching && !node.per_frame()) {
    for (const auto queue : {std::span(lane.commands).subspan(commands_before), std::span(lane.events)}) {
      if (const Bytes synced = synced_records(shapes_in(storage_), queue); !synced.empty())
        observation_.observer->queued(synced);
    }
    for (const Draws& draws : lane.draws) observation_.observer->drew(draws.stream, draws.count);
  }
  if (!lane.events.empty()) events_.post(node, lane.events);
  if (node.queue != nullptr && !lane.commands.empty()) {
    std::memcpy(write_own<RawBuffer>(*node.queue).extend(lane.commands.size(), 1), lane.commands.data(),
                lane.commands.size());
    lane.commands.clear();
  }
  collect_lines(lane);
}

void SystemRunner::collect_lines(Lane& lane) {
  lines.insert(lines.end(), lane.lines.begin(), lane.lines.end());
  lane.clear_output();
}

void SystemRunner::play_commands(const Node& group, Activity when) {
  const std::vector<Node*>& systems =
      when == Activity::PlaybackAtBegin ? group.plays_at_begin : group.plays_at_end;
  if (systems.empty()) return;
  if (observation_.watching) observation_.observer->begin(group.id, when);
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
  if (observation_.watching) observation_.observer->end();
}

std::uint32_t SystemRunner::queue_tag(const Node& node) const {
  // A tick's tags reach the digest, so they must not depend on the queue's size, which counts local commands.
  if (!node.per_frame())
    return static_cast<std::uint32_t>(mix(mix(node.key + clock_.state().tick) + node.turns));
  const std::uint64_t waiting = node.queue != nullptr ? queued_commands(node).size() : 0;
  return static_cast<std::uint32_t>(mix(mix(node.key + clock_.frame.count) + waiting));
}

void SystemRunner::discard_output(std::span<Node* const> nodes) {
  for (Node* node : nodes) {
    node->work.lane.commands.clear();
    node->work.lane.clear_output();
    node->work.lane.failure = nullptr;
    node->work.restart_placeholders();
  }
  events_.discard();
}

}  // namespace sametick::detail
