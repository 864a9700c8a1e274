// A turret shoots down waves of drones, each with a shield that circles it.
// It shows groups and rates, commands, events, singletons, change filters and parents.
#include <sametick/simulation.hpp>
#include <sametick/transform.hpp>

namespace {
using namespace sametick;

constexpr Vec3 kUp{0, 0, 1};
constexpr Vec3 kForward{1, 0, 0};

struct Turret {
  float heading;
};
SAMETICK_COMPONENT(Turret, heading);

struct Muzzle {
  std::uint64_t loaded_at_tick;
};
SAMETICK_COMPONENT(Muzzle, loaded_at_tick);

struct Velocity {
  Vec3 linear;
};
SAMETICK_COMPONENT(Velocity, linear);

struct Bullet {
  float seconds_left;
};
SAMETICK_COMPONENT(Bullet, seconds_left);

struct Target {
  std::int32_t hp;
  float radius;
};
SAMETICK_COMPONENT(Target, hp, radius);

struct Drone {};
SAMETICK_TAG(Drone);

struct Score {
  std::int32_t hits, kills;
};
SAMETICK_COMPONENT(Score, hits, kills);

// Events.

struct Hit {
  Entity target;
  Vec3 where;
};
SAMETICK_COMPONENT(Hit, target, where);

struct Kill {
  Entity target;
};
SAMETICK_COMPONENT(Kill, target);

// Local data, which may depend on the frame rate as it is no part of the digest.

struct FrameRate {
  float smoothed_dt;
};
SAMETICK_LOCAL_COMPONENT(FrameRate, smoothed_dt);

struct Radar {
  std::uint64_t blips;
};
SAMETICK_LOCAL_COMPONENT(Radar, blips);

struct Sprite {
  Vec3 position;
};
SAMETICK_LOCAL_COMPONENT(Sprite, position);

struct Spark {
  float brightness = 1;
};
SAMETICK_LOCAL_COMPONENT(Spark, brightness);

void aim(Turret& turret, Transform& transform, Input input, const Time& time) {
  turret.heading += 3 * input.axis("turn") * time.dt;
  transform.rotation = Quat::around(kUp, turret.heading);
}

void launch_wave(Commands commands, Random random) {
  RandomStream wave = random.stream("wave");
  for (int i = 0; i < 4; ++i) {
    const Vec3 start = Quat::around(kUp, wave.uniform(-1, 1)) * kForward * 20;
    // `drone` is a placeholder, which becomes the real entity when the commands play.
    const Entity drone =
        commands.spawn(Drone{}, Target{2, 1}, Velocity{}, Transform{start}, WorldTransform{}, Sprite{});
    commands.spawn(Parent{drone}, Target{1, 0.5F}, Transform{kForward * 1.5F}, WorldTransform{});
  }
}

// Drones close in on the turret, then hover around it.
void steer(Entity drone, With<Drone>, const Transform& transform, Velocity& velocity, Random random) {
  const Vec3 inwards = -normalized(transform.position) * (length(transform.position) > 6 ? 4.0F : -1.0F);
  velocity.linear = inwards + cross(kUp, inwards) * random.stream("wobble", drone).uniform(-0.5F, 0.5F);
}

void move(Transform& transform, const Velocity& velocity, const Drone* drone, const Time& time) {
  transform.position += velocity.linear * time.dt;
  if (drone != nullptr) transform.rotation = Quat::around(kUp, 2 * time.dt) * transform.rotation;
}

void fire(Muzzle& muzzle, const WorldTransform& place, Input input, Commands commands, const Time& time) {
  if (!input.down("fire") || time.tick < muzzle.loaded_at_tick) return;
  muzzle.loaded_at_tick = time.tick + 4;
  commands.spawn(Bullet{1}, Velocity{place.rotation * kForward * 25}, Transform{place.position}, Sprite{});
}

void collide(Entity bullet, With<Bullet>, const Transform& transform,
             Query<Entity, const Target, const WorldTransform> targets, EventWriter<Hit> hits,
             Commands commands) {
  for (const auto& [entity, target, place] : targets) {
    if (length(place.position - transform.position) > target.radius) continue;
    hits.send({entity, transform.position});
    commands.destroy(bullet);
    return;
  }
}

void damage(EventReader<Hit> hits, Lookup<Target> targets) {
  for (const Hit& hit : hits) --targets.get(hit.target).hp;
}

// The filter spares it from looking on ticks when nothing was hit.
void reap(Entity entity, const Target& target, Changed<Target>, EventWriter<Kill> kills, Commands commands) {
  if (target.hp > 0) return;
  kills.send({entity});
  commands.destroy(entity);
}

void expire(Entity entity, Bullet& bullet, Commands commands, const Time& time) {
  bullet.seconds_left -= time.dt;
  if (bullet.seconds_left <= 0) commands.destroy(entity);
}

// A shield falls with its drone.
void drop_shields(Entity shield, const Parent& parent, With<Target>, EventReader<Kill> kills,
                  Commands commands) {
  for (const Kill& kill : kills) {
    if (kill.target == parent.entity) commands.destroy(shield);
  }
}

void tally(Single<Score> score, EventReader<Hit> hits, EventReader<Kill> kills) {
  score->hits += static_cast<std::int32_t>(hits.size());
  score->kills += static_cast<std::int32_t>(kills.size());
}

void build_gun(World& world) {
  const Entity base = world.spawn(Transform{});
  world.spawn(Muzzle{}, Parent{base}, Transform{kForward}, WorldTransform{});
}

void motorise_gun(World& world) {
  Entity base;
  for (const auto& [muzzle, parent] : world.query<const Muzzle, const Parent>()) base = parent.entity;
  world.add(base, Turret{});
}

void add_rules(World& world) {
  // The length of a tick is state, so a system can change it.
  world
      .system("BulletTime", [normal = world.step()](
                                World& own) { own.set_step(own.input().down("slow") ? normal / 2 : normal); })
      .first();
  // It runs before Fire, but is initialised after it, as it needs the gun.
  world.system("Aim", aim).on_init(motorise_gun).init_after("Fire");

  // Inside FixedStep a rate counts ticks, and not frames.
  world.group("Waves").rate(Rate::every(90));
  world.system("LaunchWave", launch_wave).in("Waves").commands_at_begin_of(FixedStep);
  world.group("Brains").rate(Rate::fixed(hertz(10))).after("Aim");
  world.system("Steer", steer).in("Brains");

  world.system("Move", move).after("Brains");
  world.system("Transforms", propagate_transforms).after("Move");
  world.system("Fire", fire).after("Transforms").on_init(build_gun);
  world.system("Collide", collide).after("Transforms").run_if_any<With<Target>>();
  world.system("Damage", damage).after("Collide");
  world.system("Reap", reap).after("Damage");
  world.system("DropShields", drop_shields).after("Reap");
  world.system("Expire", expire);
  world.system("Tally", tally).last();
}

void add_frame_work(World& world) {
  // After a stall, catch up a little at a time.
  world.set_frame_clamp(std::chrono::milliseconds(250));
  world.group(FixedStep).rate(Rate::fixed(world.step(), {.steps_max = 4}));

  world.set_singleton(FrameRate{});
  world
      .system("TimeFrames", [](Single<FrameRate> rate,
                               const Time& time) { rate->smoothed_dt += (time.dt - rate->smoothed_dt) / 8; })
      .in(Initialization);

  world.set_singleton(Radar{});
  world.system("Sweep", [](Single<Radar> radar, Query<With<Drone>> drones) { radar->blips = drones.count(); })
      .in(VariableRate);

  // A frame falls between two ticks, and `fraction` says where.
  world.group(Presentation).chained();
  world
      .system("Interpolate",
              [](Sprite& sprite, const Transform& transform, const Velocity& velocity, const World& own,
                 const Time& time) {
                const float ahead = std::chrono::duration<float>(own.step()).count() * time.fraction;
                sprite.position = transform.position + velocity.linear * ahead;
              })
      .in(Presentation);
  // Sparks get ids of their own, so they never shift those of the simulation.
  world
      .system("Spark",
              [](EventReader<Hit> hits, Commands commands) {
                for (const Hit& hit : hits) commands.spawn(Spark{}, Sprite{hit.where});
              })
      .in(Presentation);
  world
      .system("Fade",
              [](Entity entity, Spark& spark, Commands commands, const Time& time) {
                spark.brightness -= 4 * time.dt;
                if (spark.brightness <= 0) commands.destroy(entity);
              })
      .in(Presentation);
}

void set_up(World& world, Setup& setup) {
  setup.axis("turn");
  setup.button("fire");
  setup.button("slow");
  add_rules(world);
  add_frame_work(world);
  world.set_singleton(Score{});
}

const Registration kProjectiles("projectiles", "a turret shoots down waves of drones", set_up);

}  // namespace
