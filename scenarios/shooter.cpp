// The harness drives one world. shooter_netcode.hpp puts the same rules in a server and its clients.
#include "shooter.hpp"

#include <sametick/simulation.hpp>

namespace {

void set_up(sametick::World& world, sametick::Setup& setup) {
  setup.players(shooter::kPlayers);
  setup.axis("climb");
  setup.button("fire");
  shooter::add_rules(world);
  shooter::add_presentation(world);
}

const sametick::Registration kShooter("shooter", "two players shoot waves of enemies", set_up);

}  // namespace
