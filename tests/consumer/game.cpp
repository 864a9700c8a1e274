#include <sametick/simulation.hpp>

namespace {

struct Counter {
  int value;
};
SAMETICK_COMPONENT(Counter, value);

void set_up(sametick::World& world, sametick::Setup& /*setup*/) {
  world.system("Count", [](Counter& counter) { ++counter.value; });
  world.spawn(Counter{});
}

const sametick::Registration kCounter("counter", "counts ticks", set_up);

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
