// Any of the rules, as a system of the ECS.
#include <sametick/simulation.hpp>

#include "game.hpp"

namespace {

struct Unit {
  double value;
};
SAMETICK_COMPONENT(Unit, value);

void set_up(sametick::World& world, sametick::Setup& setup) {
  const games::Rule rule = games::rules().at(setup.param("rule", "clean-sorted-by-id"));
  const auto match = std::make_shared<games::Match>();
  match->dice = world.random().stream("dice").bits();
  world.spawn(Unit{});
  world.system("Rule", [rule, match](Unit& unit) {
    ++match->tick;
    unit.value = rule(*match);
  });
}

const sametick::Registration kOnEcs("on-ecs", "", set_up);

}  // namespace
