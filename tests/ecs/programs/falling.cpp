#include <cstdio>
#include <sametick/ecs.hpp>

using namespace sametick;

struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};
SAMETICK_COMPONENT(Position, x, y);
SAMETICK_COMPONENT(Velocity, x, y);

int main() {
  World world({.step = hertz(60)});
  world.system("Fall", [](Velocity& v, const Time& time) { v.y -= 9.8F * time.dt; });
  world
      .system("Move",
              [](Position& p, const Velocity& v, const Time& time) {
                p.x += v.x * time.dt;
                p.y += v.y * time.dt;
              })
      .after("Fall");

  const Entity ball = world.spawn(Position{0, 10}, Velocity{1, 0});
  for (int frame = 0; frame < 144; ++frame) world.frame(hertz(144));
  std::printf("height %.2f after 1 s\n", world.get<const Position>(ball).y);
  return world.time().tick == 60 ? 0 : 1;
}
