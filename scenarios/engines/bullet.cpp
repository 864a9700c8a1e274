// Bullet behind the harness: boxes and balls fall on a floor, and a player can shake them.
#include <btBulletDynamicsCommon.h>

#include <memory>
#include <sametick/engine.hpp>

#include "scatter.hpp"

namespace {
using namespace sametick::engine;

// A btVector3 has a fourth lane, which means nothing and may hold anything, so it is not shown.
using Vector = std::array<btScalar, 3>;
Vector copy(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
btVector3 copy(const Vector& v) { return {v[0], v[1], v[2]}; }

struct Body {
  Vector position, row0, row1, row2, velocity, spin;
};

Body describe(const btRigidBody& body) {
  const btMatrix3x3& basis = body.getWorldTransform().getBasis();
  return {copy(body.getWorldTransform().getOrigin()),
          copy(basis[0]),
          copy(basis[1]),
          copy(basis[2]),
          copy(body.getLinearVelocity()),
          copy(body.getAngularVelocity())};
}

class Bullet {
 public:
  explicit Bullet(Run run)
      : body_(run.schema().component<Body>("Body", {{"position", &Body::position},
                                                    {"row0", &Body::row0},
                                                    {"row1", &Body::row1},
                                                    {"row2", &Body::row2},
                                                    {"velocity", &Body::velocity},
                                                    {"spin", &Body::spin}})),
        shake_(run.schema().input<double>("shake", -1, 1)),
        push_(run.phase({.name = "Push"})),
        step_(run.phase({.name = "Step"})) {
    world_.addRigidBody(&floor_);
    Scatter scatter(run.seed());
    const std::int64_t count = run.param("bodies", 200);
    for (int i = 0; i < count; ++i) add_body(scatter.place(i), i % 2 == 0);
  }

  void tick(Run run) {
    if (const auto shake = static_cast<btScalar>(run.input(shake_)); shake != 0) {
      const PhaseScope scope = run.enter(push_);
      for (const auto& body : bodies_) {
        body->activate();
        body->applyCentralImpulse({shake, 0, 0});
      }
    }
    const PhaseScope scope = run.enter(step_);
    world_.stepSimulation(run.step_seconds(), 0);  // 0: exactly this step, without Bullet's own accumulator.
  }

  void show(State state) const {
    for (std::size_t id = 0; id < bodies_.size(); ++id) state.put(body_, id, describe(*bodies_[id]));
  }

 protected:
  std::vector<std::unique_ptr<btRigidBody>> bodies_;  // Before the world, which uses them as it is destroyed.

 private:
  void add_body(Place place, bool is_box) {
    btCollisionShape* shape = is_box ? static_cast<btCollisionShape*>(&box_) : &ball_;
    btRigidBody::btRigidBodyConstructionInfo info(1, nullptr, shape);
    shape->calculateLocalInertia(1, info.m_localInertia);
    info.m_startWorldTransform.setOrigin({place.x, place.y, place.z});
    bodies_.push_back(std::make_unique<btRigidBody>(info));
    world_.addRigidBody(bodies_.back().get());
  }

  Component<Body> body_;
  Input<double> shake_;
  sametick_phase push_, step_;
  btBoxShape box_{{0.4F, 0.4F, 0.4F}};
  btSphereShape ball_{0.4F};
  btStaticPlaneShape plane_{{0, 1, 0}, 0};
  btRigidBody floor_{0, nullptr, &plane_};
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

// Saves what most games do. Contact points, and the order of overlapping pairs, are lost.
class BulletWithSaves : public Bullet {
 public:
  using Bullet::Bullet;

  void save(Writer out) const {
    for (const auto& body : bodies_) out.write(describe(*body));
  }

  void load(Reader in) {
    for (const auto& body : bodies_) {
      Body saved{};
      in.read(saved);
      body->setLinearVelocity(copy(saved.velocity));
      body->setAngularVelocity(copy(saved.spin));
      const btMatrix3x3 basis(copy(saved.row0), copy(saved.row1), copy(saved.row2));
      body->setCenterOfMassTransform(btTransform(basis, copy(saved.position)));
    }
  }
};

const Simulation<Bullet> kBullet("bullet", "Bullet: boxes and balls on a floor");
const Simulation<BulletWithSaves> kBulletWithSaves("bullet-restore",
                                                   "Bullet, saving transforms and velocities");

}  // namespace
