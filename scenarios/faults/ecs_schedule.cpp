// Games on sametick's ECS whose systems run at the wrong moment: in no declared order, or once a frame.
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

struct Position {
  float x;
};
SAMETICK_COMPONENT(Position, x);

struct Velocity {
  float x;
};
SAMETICK_COMPONENT(Velocity, x);

void move(Position& position, const Velocity& velocity, const Time& time) {
  position.x += velocity.x * time.dt;
}

template <class... Extras>
Entity spawn_movers(World& world, Extras... extras) {
  RandomStream random = world.random().stream("start");
  Entity last;
  for (int i = 0; i < 6; ++i) {
    const Position position{random.uniform(-10, 10)};
    last = world.spawn(position, Velocity{random.uniform(1, 4)}, extras...);
  }
  return last;
}

struct Score {
  std::int32_t points;
};
SAMETICK_COMPONENT(Score, points);

// Drag scales the speed and wind adds to it, in no declared order. Nor have the two that add points one,
// but addition commutes.
void drag_and_wind(World& world, Setup& setup) {
  world.system("PointsForTime", [](Score& score) { score.points += 1; });
  world.system("PointsForStyle", [](Score& score) { score.points += 2; });
  world.system("Drag", [](Velocity& velocity) { velocity.x *= 0.98F; });
  const SystemBuilder wind = world.system("Wind", [](Velocity& velocity) { velocity.x += 0.05F; });
  if (setup.param("fixed", false)) wind.after("Drag");
  world.system("Move", move).last();
  spawn_movers(world, Score{});
}

struct Turret {
  Entity target;
  float aim;
};
SAMETICK_COMPONENT(Turret, target, aim);

// Registration alone decides whether the turret aims at where its target is, or at where it was a tick ago.
void late_reader(World& world, Setup& setup) {
  const SystemBuilder aim = world.system("Aim", [](Turret& turret, Lookup<const Position> positions) {
    turret.aim = positions.get(turret.target).x;
  });
  world.system("Move", move);
  if (setup.param("fixed", false)) aim.after("Move");
  world.spawn(Turret{spawn_movers(world), 0});
}

// Moving once a frame looks smoother, and uses the frame's dt.
void frame_motion(World& world, Setup& setup) {
  world.system("Brake", [](Velocity& velocity) { velocity.x *= 0.99F; });
  if (setup.param("fixed", false)) {
    world.system("Move", move).after("Brake");
  } else {
    world.system("Move", move).in(VariableRate);
  }
  spawn_movers(world);
}

struct Fade {
  float opacity;
};
SAMETICK_LOCAL_COMPONENT(Fade, opacity);

// The race begins when the curtain has faded, which it does by frame time.
void frame_fade(World& world, Setup& setup) {
  world.set_singleton(Fade{1});
  world.system("FadeIn", [](Single<Fade> fade, const Time& time) { fade->opacity -= 2 * time.dt; })
      .in(VariableRate);
  if (setup.param("fixed", false)) {
    world.system("Move", move).run_if([](const Time& time) { return time.tick > 30; });
  } else {
    world.system("Move", move).run_if([](Single<const Fade> fade) { return fade->opacity <= 0; });
  }
  spawn_movers(world);
}

struct Button {
  bool is_down, went_down;
};
SAMETICK_LOCAL_COMPONENT(Button, is_down, went_down);

struct Jumper {
  std::int32_t jumps;
  bool was_down;
};
SAMETICK_COMPONENT(Jumper, jumps, was_down);

// `went_down` lasts one frame. A frame with no step loses the press, and one with two steps jumps twice.
void button_edge(World& world, Setup& setup) {
  setup.button("jump");
  world.set_singleton(Button{});
  world
      .system("Poll",
              [](Single<Button> button, Input input) {
                *button = {input.down("jump"), input.down("jump") && !button->is_down};
              })
      .in(Initialization);
  if (setup.param("fixed", false)) {
    world.system("Jump", [](Jumper& jumper, Input input) {
      jumper.jumps += input.down("jump") && !jumper.was_down ? 1 : 0;
      jumper.was_down = input.down("jump");
    });
  } else {
    world.system("Jump",
                 [](Jumper& jumper, Single<const Button> button) { jumper.jumps += button->went_down; });
  }
  world.system("Move", move);
  spawn_movers(world, Jumper{});
}

const Registration kDragAndWind("drag-and-wind", "two unordered systems change a speed", drag_and_wind);
const Registration kLateReader("late-reader", "a reader has no order against its writer", late_reader);
const Registration kFrameMotion("frame-motion", "motion uses the frame's dt", frame_motion);
const Registration kFrameFade("frame-fade", "a rule waits for a fade", frame_fade);
const Registration kButtonEdge("button-edge", "a button's edge lasts one frame", button_edge);

}  // namespace
