#pragma once

#include "events.hpp"
#include "observation.hpp"
#include "workers.hpp"
#include "world_clock.hpp"

namespace sametick::detail {

// Calls systems, and passes on what they produce: commands, events and debug lines.
class SystemRunner {
 public:
  SystemRunner(World& world, Storage& storage, const WorldClock& clock, EventRouter& events,
               const Workers& workers, const Observation& observation)
      : world_(world),
        storage_(storage),
        clock_(clock),
        events_(events),
        workers_(workers),
        observation_(observation) {}

  void set_queue_owners(std::vector<Node*> systems) { queue_owners_ = std::move(systems); }
  void begin_tick() {
    for (Node* node : queue_owners_) node->turns = 0;
  }

  [[nodiscard]] bool due(const Node& node) const {
    return node.running && !observation_.stopped &&
           !(node.per_frame() && clock_.frame.paused && !node.runs_while_paused);
  }
  [[nodiscard]] bool may_run_side_by_side() const { return !observation_.watching && workers_.are_several(); }
  // The system must be due.
  void run_system(Node& node, const Time& time);
  // Runs those that are due as jobs. If several throw, the first in the batch is rethrown.
  void run_side_by_side(std::span<Node* const> batch, const Time& time);
  // Plays the commands that wait for the beginning or the end of the group.
  void play_commands(const Node& group, Activity when);
  // Drops what the systems have produced and not passed on, after a failure.
  void discard_output(std::span<Node* const> nodes);

  // A number for the system's placeholder entities. It tells them from those of other systems, and from those
  // of commands that have played.
  [[nodiscard]] std::uint32_t queue_tag(const Node& node) const;
  // Moves the lane's debug lines to `lines`, and clears its output.
  void collect_lines(Lane& lane);

  std::vector<DebugLine> lines;

 private:
  void prepare(Node& node);
  void execute(Node& node, const Time& time);
  void finish(Node& node, std::size_t commands_before);
  void take_output(Node& node, std::size_t commands_before);

  World& world_;
  Storage& storage_;
  const WorldClock& clock_;
  EventRouter& events_;
  const Workers& workers_;
  const Observation& observation_;
  std::vector<Node*> queue_owners_;
  RecordPlayer player_;
};

}  // namespace sametick::detail
