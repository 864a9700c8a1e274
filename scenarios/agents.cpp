// Agents walk and wait as their state machines say. The machines are authored in the scenario file.
// It shows buffers, enableable tags, parallel jobs and a reduction.
#include <sametick/simulation.hpp>

#include "state_machine.hpp"

namespace {
using namespace sametick;
using state_machine::Step;

struct Position {
  Vec2 at;
};
SAMETICK_COMPONENT(Position, at);

// The last few places that the agent reached.
struct Path {
  float x, y;
};
SAMETICK_COMPONENT(Path, x, y);

// Goes to a point within `spread` of `target`.
struct MoveTo {
  std::uint32_t state;
  Vec2 target;
  float spread;
  float speed;
  Vec2 goal;
};
SAMETICK_COMPONENT(MoveTo, state, target, spread, speed, goal);

struct Moving {};
SAMETICK_TAG(Moving);

struct Wait {
  std::uint32_t state;
  std::int32_t ticks;
  std::int32_t ticks_left;
};
SAMETICK_COMPONENT(Wait, state, ticks, ticks_left);

struct Waiting {};
SAMETICK_TAG(Waiting);

struct Crowd {
  Vec2 centre;
};
SAMETICK_COMPONENT(Crowd, centre);

bool move_to(MoveTo& move, const Step& step, Position& position, Buffer<Path>& path) {
  if (step.starting) {
    RandomStream random = step.random.stream("goal", step.entity);
    move.goal = move.target + Vec2{random.uniform(-1, 1), random.uniform(-1, 1)} * move.spread;
  }
  position.at = move_towards(position.at, move.goal, move.speed * step.time.dt);
  if (position.at != move.goal) return false;
  if (path.size() >= 4) path.erase(0);
  path.push_back({position.at.x, position.at.y});
  return true;
}

bool wait_ticks(Wait& wait, const Step& step) {
  if (step.starting) wait.ticks_left = wait.ticks;
  return --wait.ticks_left <= 0;
}

// Floats are added in the same order for any number of workers.
void find_centre(Query<const Position> agents, Single<Crowd> crowd) {
  const Vec2 sum = agents.reduce(
      Vec2{}, [](Vec2& part, const Position& position) { part += position.at; },
      [](Vec2 a, Vec2 b) { return a + b; });
  crowd->centre = sum / static_cast<float>(agents.count());
}

void set_up(World& world, Setup& /*setup*/) {
  state_machine::add_machines(world);
  state_machine::add_action<MoveTo, Moving, Position, Buffer<Path>>(world, "Move", move_to);
  state_machine::add_action<Wait, Waiting>(world, "Rest", wait_ticks);

  world.set_singleton(Crowd{});
  world.system("FindCentre", find_centre).after(state_machine::kActions).run_if_any<With<Position>>();
}

const Registration kAgents("agents", "state machines, authored as data, run as parallel jobs", set_up);

}  // namespace
