#include <sametick/entt.hpp>

#include "game.hpp"

using namespace sametick::engine;
using namespace swarm;

struct Swarm {
  entt::registry registry;
  EnttView<Body, Hunter, Prey, Context<Dice>, Local<Sprite>> view;

  explicit Swarm(Run run) : view(run.schema()) { populate(registry, run.seed()); }
  void tick(Run run) { update(registry, run.step_seconds()); }
  void show(State state) const { view.show(state, registry); }
  void save(Writer out) const { view.save(out, registry); }
  void load(Reader in) { view.load(in, registry); }
};

const Simulation<Swarm> kSwarm("swarm");

int main(int argc, char** argv) { return sametick_main(argc, argv); }
