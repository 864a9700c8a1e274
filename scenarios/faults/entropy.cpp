// A command that every peer runs picks its own random number.
#include <random>
#include <sametick/engine.hpp>

#include "dice.h"

namespace {
using namespace sametick::engine;

class RandomColour {
 public:
  explicit RandomColour(Run run)
      : fixed_(run.param("fixed", false)),
        train_(run.schema().component<Train>("Train",
                                             {{"distance", &Train::distance}, {"colour", &Train::colour}})),
        buy_train_(run.schema().input<bool>("buy_train")),
        commands_(run.phase({.name = "Commands"})),
        drive_(run.phase({.name = "Drive"})),
        dice_{run.seed()} {}

  void tick(Run run) {
    {
      const PhaseScope scope = run.enter(commands_);
      if (run.input(buy_train_)) trains_.push_back({.distance = 0, .colour = pick_colour()});
    }
    const PhaseScope scope = run.enter(drive_);
    for (Train& train : trains_) train.distance += 3;
  }
  void show(State state) const { state.put_all(train_, trains_); }
  void save(Writer out) const { out.write(trains_, dice_); }
  void load(Reader in) { in.read(trains_, dice_); }

 private:
  struct Train {
    std::int32_t distance;
    std::uint32_t colour;
  };

  std::uint32_t pick_colour() {
    if (fixed_) return static_cast<std::uint32_t>(roll_below(&dice_, 1 << 24));
    std::random_device device;
    return device() & 0xFFFFFFU;
  }

  bool fixed_;
  Component<Train> train_;
  Input<bool> buy_train_;
  sametick_phase commands_, drive_;
  Dice dice_;
  std::vector<Train> trains_{{.distance = 0, .colour = 0xCC0000}};
};

const Simulation<RandomColour> kRandomColour("random-colour", "a command picks a colour with random_device");

}  // namespace
