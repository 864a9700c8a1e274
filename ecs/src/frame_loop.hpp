#pragma once

#include "command_queues.hpp"
#include "input.hpp"
#include "node_tree.hpp"
#include "system_runner.hpp"

namespace sametick::detail {

// Walks the tree for a frame or a tick, and decides how many steps each group takes.
// The tree must be sorted and bound, and its nodes started.
class FrameLoop {
 public:
  FrameLoop(const NodeTree& tree, WorldClock& clock, InputChannels& inputs, CommandQueues& player_commands,
            EventRouter& events, SystemRunner& systems, Observation& observation)
      : tree_(tree),
        clock_(clock),
        inputs_(inputs),
        player_commands_(player_commands),
        events_(events),
        systems_(systems),
        observation_(observation) {}

  // Runs every top-level group but Presentation.
  void simulate(Duration delta);
  void present();
  // A tick lasts `delta`, or else the fixed step. False if the observer left it out.
  bool run_tick(std::optional<Duration> delta);

 private:
  template <class F>
  void run_steps(const Pacing& rate, std::int64_t& backlog, std::uint64_t parent_runs, bool is_tick,
                 F run_step);
  void run_group(Node& group, const Time& parent);
  void run_members(Node& group, const Time& time);

  const NodeTree& tree_;
  WorldClock& clock_;
  InputChannels& inputs_;
  CommandQueues& player_commands_;
  EventRouter& events_;
  SystemRunner& systems_;
  Observation& observation_;
};

}  // namespace sametick::detail
