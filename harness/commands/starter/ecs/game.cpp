// Ships drift about, and the player pushes them. Put your own components and systems in their place.
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

struct Ship {
  float position, speed;
};
SAMETICK_COMPONENT(Ship, position, speed);

// A system's parameters say what it reads and writes.
void push(Ship& ship, Input input, const Time& time) { ship.speed += input.axis("thrust") * time.dt; }

void move(Ship& ship, const Time& time) { ship.position += ship.speed * time.dt; }

// Makes tick 0. It is called once for each run, on a new world that has the scenario's seed.
void set_up(World& world, Setup& setup) {
  setup.axis("thrust");
  world.system("Push", push);
  world.system("Move", move).after("Push");  // Take `after` away, and see what `verify` says.

  RandomStream random = world.random().stream("ships");
  const int ships = setup.param("ships", 10, 1, 1000);
  for (int i = 0; i < ships; ++i) world.spawn(Ship{.position = 0, .speed = random.uniform(-1, 1)});
}

const Registration kGame("game", "ships that the player pushes", set_up);

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
