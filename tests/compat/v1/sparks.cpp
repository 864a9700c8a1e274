// A C++ program as it was written against version 1: one simulation on the ECS, and one on its own engine.
#include <sametick/engine.hpp>
#include <sametick/simulation.hpp>

namespace {

struct Spark {
  sametick::Vec2 at;
  std::int32_t life = 12;
};
SAMETICK_COMPONENT(Spark, at, life);

struct Tally {
  std::uint32_t gone;
};
SAMETICK_COMPONENT(Tally, gone);

void strike(sametick::Commands commands, sametick::Random random) {
  commands.spawn(Spark{.at = {random.stream("sparks").uniform(-1, 1), 0}});
}

void rise(sametick::Entity entity, Spark& spark, sametick::Single<Tally> tally, sametick::Commands commands,
          const sametick::Time& time) {
  spark.at.y += time.dt;
  if (--spark.life > 0) return;
  ++tally->gone;
  commands.destroy(entity);
}

void set_up(sametick::World& world, sametick::Setup& setup) {
  world.set_singleton(Tally{});
  world.system("Strike", strike);
  world.system("Rise", rise).after("Strike");
  for (int left = setup.param("sparks", 1, 0, 100); left > 0; --left) world.spawn(Spark{});
}

const sametick::Registration kSparks("sparks", "sparks rise, and go out", set_up);

class Spring {
 public:
  explicit Spring(sametick::engine::Run run)
      : component_(run.schema().component<Weight>("Weight", {{"x", &Weight::x}, {"speed", &Weight::speed}})) {
  }
  void tick(sametick::engine::Run /*run*/) {
    weight_.speed -= weight_.x / 8;
    weight_.x += weight_.speed;
  }
  void show(sametick::engine::State state) const { state.put(component_, 1, weight_); }
  void save(sametick::engine::Writer out) const { out.write(weight_); }
  void load(sametick::engine::Reader in) { in.read(weight_); }

 private:
  struct Weight {
    double x, speed;
  };
  sametick::engine::Component<Weight> component_;
  Weight weight_{1, 0};
};

const sametick::engine::Simulation<Spring> kSpring("spring", "a weight swings");

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
