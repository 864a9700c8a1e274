#include "drift.hpp"

#include <sametick/simulation.hpp>

namespace {

void set_up(sametick::World& world, sametick::Setup& setup) {
  drift::set_up(world, setup.param("entities", 1000, 0, 10'000'000));
}

const sametick::Registration kDrift("drift", "things drift, and their health cycles", set_up);

}  // namespace
