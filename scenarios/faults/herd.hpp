// A herd of animals that wander along a line: the game around several faults and controls.
#pragma once

#include <sametick/engine.hpp>

#include "dice.h"

namespace faults {

class Herd {
 public:
  void show(sametick::engine::State state) const { state.put_all(animal_, animals_); }
  void save(sametick::engine::Writer out) const { out.write(animals_, dice_); }
  void load(sametick::engine::Reader in) { in.read(animals_, dice_); }

 protected:
  struct Animal {
    std::int32_t x, goal;
  };

  explicit Herd(sametick::engine::Run run)
      : dice_{run.seed()},
        plan_(run.phase({.name = "Plan"})),
        walk_(run.phase({.name = "Walk"})),
        animal_(run.schema().component<Animal>("Animal", {{"x", &Animal::x}, {"goal", &Animal::goal}})) {
    for (Animal& animal : animals_) {
      animal.x = roll_below(&dice_, kPasture);
      animal.goal = animal.x + 10;
    }
  }

  // One tick. An animal that has arrived asks `choose` for its next goal.
  template <class Choose>
  void graze(sametick::engine::Run run, Choose choose) {
    {
      const sametick::engine::PhaseScope scope = run.enter(plan_);
      for (Animal& animal : animals_) {
        if (animal.x == animal.goal) animal.goal = choose(animal);
      }
    }
    const sametick::engine::PhaseScope scope = run.enter(walk_);
    for (Animal& animal : animals_) animal.x += (animal.goal > animal.x) - (animal.goal < animal.x);
  }
  void graze(sametick::engine::Run run) {
    graze(run, [this](const Animal& /*animal*/) { return roll_goal(); });
  }
  std::int32_t roll_goal() { return roll_below(&dice_, kPasture); }

  static constexpr std::int32_t kPasture = 40;
  Dice dice_;
  std::array<Animal, 32> animals_{};

 private:
  sametick_phase plan_, walk_;
  sametick::engine::Component<Animal> animal_;
};

}  // namespace faults
