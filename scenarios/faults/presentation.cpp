// Drawing that reaches into the rules.
#include <cstdlib>
#include <sametick/engine.hpp>

#include "dice.h"

namespace {
using namespace sametick::engine;

// The tooltip shows what a machine would make in economy mode by switching to it, and does not switch back.
// The mode counts only when power is short, and the game's checksum leaves it out.
class HoverMode {
 public:
  explicit HoverMode(Run run)
      : fixed_(run.param("fixed", false)),
        machine_(
            run.schema().component<Machine>("Machine", {{"rate", &Machine::rate}, {"made", &Machine::made}})),
        produce_(run.phase({.name = "Produce"})) {
    Dice dice{run.seed()};
    for (Machine& machine : machines_) machine.rate = 4 + roll_below(&dice, 8);
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(produce_);
    const bool power_is_short = ++tick_ >= kNightfall;
    for (Machine& machine : machines_) machine.made += output(machine, power_is_short);
  }
  void present(Run /*run*/, std::uint32_t /*player*/) {
    if (tick_ < 10 || tick_ > 20) return;  // The pointer crosses one machine, early in the match.
    Machine copy = machines_[2];
    Machine& previewed = fixed_ ? copy : machines_[2];
    previewed.economy = true;
    tooltip_ = output(previewed, true);
  }
  void show(State state) const { state.put_all(machine_, machines_); }
  void save(Writer out) const { out.write(machines_, tick_); }
  void load(Reader in) { in.read(machines_, tick_); }

 private:
  static constexpr int kNightfall = 150;
  struct Machine {
    std::int32_t rate, made;
    bool economy;
  };

  static std::int32_t output(const Machine& machine, bool power_is_short) {
    if (!power_is_short) return machine.rate;
    return machine.economy ? machine.rate / 2 : 1;
  }

  bool fixed_;
  Component<Machine> machine_;
  sametick_phase produce_;
  std::array<Machine, 5> machines_{};
  int tick_ = 0;
  std::int32_t tooltip_ = 0;
};

// Cloaked ships are hidden from the other side. Targeting borrows the renderer's test for that,
// which asks whose view is being drawn instead of who is shooting.
class ViewerTargeting {
 public:
  explicit ViewerTargeting(Run run)
      : fixed_(run.param("fixed", false)),
        ship_(run.schema().component<Ship>(
            "Ship",
            {{"owner", &Ship::owner}, {"x", &Ship::x}, {"hp", &Ship::hp}, {"cloaked", &Ship::cloaked}})),
        shoot_(run.phase({.name = "Shoot"})) {
    run.schema().players(2);
    Dice dice{run.seed()};
    for (std::uint32_t i = 0; i < ships_.size(); ++i) {
      ships_[i] = {.owner = i % 2, .x = roll_below(&dice, 100), .hp = 1000, .cloaked = false};
    }
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(shoot_);
    if (++tick_ == 30) {
      for (Ship& ship : ships_) ship.cloaked = ship.owner == 1;
    }
    for (const Ship& shooter : ships_) {
      if (Ship* target = nearest_target(shooter)) --target->hp;
    }
  }
  void present(Run /*run*/, std::uint32_t player) {
    viewer_ = player;
    ships_drawn_ = 0;
    for (const Ship& ship : ships_) ships_drawn_ += visible_to(viewer_, ship) ? 1 : 0;
  }
  void show(State state) const { state.put_all(ship_, ships_); }
  void save(Writer out) const { out.write(ships_, tick_); }
  void load(Reader in) { in.read(ships_, tick_); }

 private:
  struct Ship {
    std::uint32_t owner;
    std::int32_t x, hp;
    bool cloaked;
  };

  static bool visible_to(std::uint32_t player, const Ship& ship) {
    return !ship.cloaked || ship.owner == player;
  }

  Ship* nearest_target(const Ship& shooter) {
    Ship* best = nullptr;
    for (Ship& ship : ships_) {
      if (ship.owner == shooter.owner || !visible_to(fixed_ ? shooter.owner : viewer_, ship)) continue;
      if (best == nullptr || std::abs(ship.x - shooter.x) < std::abs(best->x - shooter.x)) best = &ship;
    }
    return best;
  }

  bool fixed_;
  Component<Ship> ship_;
  sametick_phase shoot_;
  std::array<Ship, 8> ships_{};
  int tick_ = 0;
  std::uint32_t viewer_ = 0;
  int ships_drawn_ = 0;
};

const Simulation<HoverMode> kHoverMode("hover-mode", "a tooltip changes a machine's mode");
const Simulation<ViewerTargeting> kViewerTargeting("viewer-targeting", "targeting asks whose view is drawn");

}  // namespace
