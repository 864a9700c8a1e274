// Crates drop on to a conveyor belt, and are shipped from its end.
// It shows stages, priorities, pausing, declared access, a script on one entity, and a physics service.
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

constexpr float kBeltLength = 20;

struct Location {
  Vec3 at;
};
SAMETICK_COMPONENT(Location, at);

struct Body {
  Vec3 velocity;
};
SAMETICK_COMPONENT(Body, velocity);

// Bolted down, so physics leaves it alone.
struct Anchored {};
SAMETICK_TAG(Anchored);

struct Weight {
  float kilograms;
};
SAMETICK_COMPONENT(Weight, kilograms);

struct Depot {
  std::int32_t shipped;
  float kilograms;
};
SAMETICK_COMPONENT(Depot, shipped, kilograms);

struct Menu {
  std::int32_t ticks_open;
};
SAMETICK_COMPONENT(Menu, ticks_open);

struct Frames {
  std::uint64_t count;
};
SAMETICK_LOCAL_COMPONENT(Frames, count);

struct Belt {
  float speed;
  std::int32_t bounces;
};
SAMETICK_COMPONENT(Belt, speed, bounces);

// A subsystem. What `synced` refers to is saved and digested, and nothing else of it.
class Physics {
 public:
  static constexpr std::string_view kName = "Physics";

  Belt& synced() { return belt_; }
  void stop() { belt_.speed = 0; }

  void step(Vec3& at, Vec3& velocity, float dt) {
    velocity.y -= 9.8F * dt;
    at += velocity * dt;
    if (at.y > 0) return;
    const bool bounces = velocity.y < -2;
    belt_.bounces += bounces ? 1 : 0;
    at.y = 0;
    velocity = {belt_.speed, bounces ? -0.4F * velocity.y : 0, 0};
  }

 private:
  Belt belt_{};
};

void add_stages(World& world) {
  world.group("FrameStart").in(Initialization);
  world.group("PrePhysics");
  world.group("DuringPhysics").after("PrePhysics");
  world.group("PostPhysics").after("DuringPhysics");
  world.group("FrameEnd").in(Presentation);
}

// It takes the World and lists nothing, so it runs alone, and may create and destroy at once.
void drop_crate(World& world, Entity chute) {
  if (world.time().tick % 5 != 0) return;
  const Location start = world.get<const Location>(chute);
  const Entity crate = world.spawn(start, Body{});
  RandomStream random = world.random().stream("crates");
  if (random.chance(0.75F)) world.add(crate, Weight{random.uniform(1, 9)});
}

void add_pre_physics(World& world) {
  const Entity chute = world.spawn(Location{{0, 6, 0}}, Body{}, Anchored{});
  const auto swing = [](Location& location, const Time& time) {
    location.at.x = 2 * math::sin(std::chrono::duration<float>(time.elapsed).count());
  };
  const auto throttle = [](Service<Physics> physics, Input input) {
    physics->synced().speed = 6 + 3 * input.axis("throttle");
  };
  world.declare<Weight>();
  world.system("Drop", [chute](World& own) { drop_crate(own, chute); }).in("PrePhysics").priority(200);
  world.system("SwingChute", swing).only(chute).in("PrePhysics").priority(10);
  // Without its throttle, the belt must not run on.
  world.system("Throttle", throttle).in("PrePhysics").on_shutdown([](World& own) {
    own.service<Physics>().stop();
  });
}

// It takes the World but lists what it touches, so others can run beside it. Touching more is an error.
void step_physics(World& world) {
  auto& physics = world.service<Physics>();
  for (auto [location, body] : world.query<Location, Body, Without<Anchored>>())
    physics.step(location.at, body.velocity, world.time().dt);
}

// An empty crate has no Weight.
void ship(Entity crate, const Location& location, const Weight* weight, Single<Depot> depot,
          Commands commands) {
  if (location.at.x < kBeltLength) return;
  ++depot->shipped;
  if (weight != nullptr) depot->kilograms += weight->kilograms;
  commands.destroy(crate);
}

void draw_velocities(const World& world) {
  world.query<const Location, const Body>().each([&](const Location& location, const Body& body) {
    world.draw_line({location.at, location.at + body.velocity});
  });
}

void set_up(World& world, Setup& setup) {
  setup.axis("throttle");
  add_stages(world);
  world.provide(Physics{});
  world.set_singleton(Menu{});
  world.set_singleton(Frames{});

  add_pre_physics(world);
  world.system("StepPhysics", step_physics)
      .in("DuringPhysics")
      .writes<Location, Body>()
      .reads<Anchored>()
      .uses<Service<Physics>>();
  world.system("Ship", ship).in("PostPhysics").on_init([](World& own) { own.set_singleton(Depot{}); });
  world.system("RunMenu", [](Single<Menu> menu) { ++menu->ticks_open; }).in(Paused);
  world.system("CountFrames", [](Single<Frames> frames) { ++frames->count; }).in("FrameStart").while_paused();
  world.system("DrawVelocities", draw_velocities).in("FrameEnd");
  if (!setup.param("debug_lines", true)) world.remove_system("DrawVelocities");
}

const Registration kStages("stages", "crates ride a conveyor belt, in stages around a physics service",
                           set_up);

}  // namespace
