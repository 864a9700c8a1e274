// State machines as data, built on the public API alone. Copy it into a game that wants them.
//
// An entity has a list of states, a list of transitions, and the Evaluate tag, which gates it. A kind of
// action has four parts:
//   a Buffer element with the authored values, and the index of its `state`;
//   a tag, enabled while the entity has such an action under way;
//   a function that advances one action, and says whether it has finished;
//   the system that add_action makes of these.
#pragma once

#include <cstdint>
#include <sametick/ecs.hpp>
#include <string>

namespace state_machine {

enum class Status : std::uint8_t { Inactive, Queued, Running, Finished };

struct MachineState {
  Status status;
  bool entered;  // Only while transitions are being followed.
};
SAMETICK_COMPONENT(MachineState, status, entered);

struct Transition {
  std::uint32_t from, to;
};
SAMETICK_COMPONENT(Transition, from, to);

struct Evaluate {};
SAMETICK_TAG(Evaluate);

using States = sametick::Buffer<MachineState>;

inline constexpr std::string_view kActions = "Actions";

inline bool under_way(const MachineState& state) {
  return state.status == Status::Queued || state.status == Status::Running;
}

// In two passes, so that the order in which states and transitions are listed means nothing.
inline void follow_transitions(States& states, const sametick::Buffer<Transition>& transitions,
                               sametick::With<Evaluate>) {
  for (const Transition& transition : transitions) {
    if (states[transition.from].status == Status::Finished) states[transition.to].entered = true;
  }
  for (MachineState& state : states) {
    if (!under_way(state)) state.status = state.entered ? Status::Queued : Status::Inactive;
    state.entered = false;
  }
}

inline void add_machines(sametick::World& world) {
  world.group(kActions).chained();
  world.system("Transitions", follow_transitions).parallel().after(kActions);
}

// What an action's function is told.
struct Step {
  sametick::Entity entity;
  bool starting;
  const sametick::Time& time;
  const sametick::Random& random;
};

// `advance` is called as bool(Action&, const Step&, Components&...), for each action under way.
template <class Action, class Active, class... Components, class Advance>
void add_action(sametick::World& world, const std::string& name, Advance advance) {
  using namespace sametick;
  // Enabling a tag is no structural change, so jobs can do it.
  const auto flag = [](Entity entity, const Buffer<Action>& actions, const States& states, With<Evaluate>,
                       Toggle<Active> active) {
    bool any = false;
    for (const Action& action : actions) any = any || under_way(states[action.state]);
    active.set_enabled(entity, any);
  };
  const auto run = [advance](Entity entity, Buffer<Action>& actions, States& states, With<Evaluate, Active>,
                             const Time& time, Random random, Components&... components) {
    for (Action& action : actions) {
      MachineState& state = states[action.state];
      if (!under_way(state)) continue;
      const Step step{entity, state.status == Status::Queued, time, random};
      state.status = advance(action, step, components...) ? Status::Finished : Status::Running;
    }
  };
  world.system("Flag" + name, flag).in(kActions).parallel();
  world.system(name, run).in(kActions).parallel();
}

}  // namespace state_machine
