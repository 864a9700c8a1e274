#include "flock.hpp"

#include <sametick/simulation.hpp>

namespace {

void set_up(sametick::World& world, sametick::Setup& setup) {
  flock::set_up(world, setup.param("birds", 250, 0, 10'000'000));
}

const sametick::Registration kFlock("flock", "birds steer by their neighbours, as parallel jobs", set_up);

}  // namespace
