// An engine with its own loop, which lets the frame rate into the rules.
#include <sametick/engine.hpp>

#include "dice.h"

namespace {
using namespace sametick::engine;

// Scouting is slow, so it runs once a frame and not once a step. Catch-up steps chase a stale sighting.
class StaleSighting {
 public:
  explicit StaleSighting(Run run)
      : fixed_(run.param("fixed", false)),
        runner_(run.schema().component<Runner>("Runner", {{"x", &Runner::x}, {"speed", &Runner::speed}})),
        chase_(run.phase({.name = "Chase"})) {
    Dice dice{run.seed()};
    for (Runner& runner : runners_) {
      runner.x = roll_between(&dice, -5, 5);
      runner.speed = roll_between(&dice, 1, 3);
    }
  }

  void frame(Run run, std::int64_t elapsed) {
    if (!fixed_) scout();
    for (backlog_ += elapsed; backlog_ >= run.step(); backlog_ -= run.step()) {
      if (!run.tick([&] { step(run); })) return;
    }
  }
  void show(State state) const { state.put_all(runner_, runners_); }
  void save(Writer out) const { out.write(runners_); }
  void load(Reader in) {
    in.read(runners_);
    backlog_ = 0;
  }

 private:
  struct Runner {
    float x, speed;
  };

  void scout() { sighting_ = runners_[0].x; }
  void step(Run run) {
    const PhaseScope scope = run.enter(chase_);
    if (fixed_) scout();
    runners_[0].x += runners_[0].speed * run.step_seconds();
    for (Runner& hunter : std::span(runners_).subspan(1)) {
      hunter.x += (sighting_ - hunter.x) * hunter.speed * run.step_seconds();
    }
  }

  bool fixed_;
  Component<Runner> runner_;
  sametick_phase chase_;
  std::array<Runner, 6> runners_{};  // The first is the prey.
  float sighting_ = 0;
  std::int64_t backlog_ = 0;
};

const Simulation<StaleSighting> kStaleSighting("stale-sighting", "a cache is refreshed once a frame");

}  // namespace
