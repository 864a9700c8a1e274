// Box2D behind the harness: boxes and balls fall into a bin, and a player can shake them.
#include <box2d/box2d.h>

#include <sametick/engine.hpp>

#include "scatter.hpp"

namespace {
using namespace sametick::engine;

struct Body {
  float x, y, angle, vx, vy, spin;
  bool awake;
};

Body describe(const b2Body& body) {
  const b2Vec2 at = body.GetPosition();
  const b2Vec2 velocity = body.GetLinearVelocity();
  return {at.x, at.y, body.GetAngle(), velocity.x, velocity.y, body.GetAngularVelocity(), body.IsAwake()};
}

class Box2d {
 public:
  explicit Box2d(Run run)
      : body_(run.schema().component<Body>("Body", {{"x", &Body::x},
                                                    {"y", &Body::y},
                                                    {"angle", &Body::angle},
                                                    {"vx", &Body::vx},
                                                    {"vy", &Body::vy},
                                                    {"spin", &Body::spin},
                                                    {"awake", &Body::awake}})),
        shake_(run.schema().input<double>("shake", -1, 1)),
        push_(run.phase({.name = "Push"})),
        step_(run.phase({.name = "Step"})) {
    add_bin();
    Scatter scatter(run.seed());
    const std::int64_t count = run.param("bodies", 200);
    for (int i = 0; i < count; ++i) add_body(scatter.place(i), i % 2 == 0);
  }

  void tick(Run run) {
    if (const auto shake = static_cast<float>(run.input(shake_)); shake != 0) {
      const PhaseScope scope = run.enter(push_);
      for (b2Body* body : bodies_) body->ApplyLinearImpulseToCenter({shake, 0}, true);
    }
    const PhaseScope scope = run.enter(step_);
    world_.Step(run.step_seconds(), 8, 3);
  }

  void show(State state) const {
    for (std::size_t id = 0; id < bodies_.size(); ++id) state.put(body_, id, describe(*bodies_[id]));
  }

 protected:
  std::vector<b2Body*> bodies_;

 private:
  void add_bin() {
    const b2Vec2 corners[] = {{12, 60}, {12, 0}, {-12, 0}, {-12, 60}};
    b2ChainShape walls;
    walls.CreateLoop(corners, 4);
    const b2BodyDef fixed;
    world_.CreateBody(&fixed)->CreateFixture(&walls, 0);
  }

  void add_body(Place place, bool is_box) {
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.position = {place.x, place.y};
    b2PolygonShape box;
    box.SetAsBox(0.4F, 0.4F);
    b2CircleShape ball;
    ball.m_radius = 0.4F;
    bodies_.push_back(world_.CreateBody(&definition));
    bodies_.back()->CreateFixture(is_box ? static_cast<b2Shape*>(&box) : &ball, 1);
  }

  Component<Body> body_;
  Input<double> shake_;
  sametick_phase push_, step_;
  b2World world_{{0, -10}};
};

// Saves what most games do. Contacts, and the impulses that the solver starts from, are lost.
class Box2dWithSaves : public Box2d {
 public:
  using Box2d::Box2d;

  void save(Writer out) const {
    for (const b2Body* body : bodies_) out.write(describe(*body));
  }

  void load(Reader in) {
    for (b2Body* body : bodies_) {
      Body saved{};
      in.read(saved);
      body->SetTransform({saved.x, saved.y}, saved.angle);
      body->SetLinearVelocity({saved.vx, saved.vy});
      body->SetAngularVelocity(saved.spin);
      body->SetAwake(saved.awake);
    }
  }
};

const Simulation<Box2d> kBox2d("box2d", "Box2D: boxes and balls in a bin");
const Simulation<Box2dWithSaves> kBox2dWithSaves("box2d-restore", "Box2D, saving transforms and velocities");

}  // namespace
