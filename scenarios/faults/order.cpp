// Systems whose result depends on an order that nobody declared.
#include <algorithm>
#include <sametick/engine.hpp>

#include "dice.h"

namespace {
using namespace sametick::engine;

// Healing stops at full health, so it matters whether poison bites before or after.
// Both counters add to `turns`, in no declared order either, but addition commutes.
class HealAndPoison {
 public:
  explicit HealAndPoison(Run run)
      : hero_(run.schema().component<Hero>("Hero", {{"hp", &Hero::hp}, {"poison", &Hero::poison}})),
        turns_field_(run.schema().global<std::int32_t>("Score", "turns")) {
    const char* poison_after = run.param("fixed", false) ? "Heal" : nullptr;
    add(run, {.name = "CountTurn", .reads = "", .writes = "Score"}, &HealAndPoison::count_turn);
    add(run, {.name = "CountBonus", .reads = "", .writes = "Score"}, &HealAndPoison::count_bonus);
    add(run, {.name = "Heal", .reads = "", .writes = "Hero"}, &HealAndPoison::heal);
    add(run, {.name = "Poison", .reads = "", .writes = "Hero", .after = poison_after},
        &HealAndPoison::poison);
    Dice dice{run.seed()};
    for (Hero& hero : heroes_) hero = {.hp = 20 + roll_below(&dice, 30), .poison = 1 + roll_below(&dice, 2)};
  }

  void tick(Run run) {
    for (const sametick_phase phase : order_) {
      const PhaseScope scope = run.enter(phase);
      (this->*systems_[phase])();
    }
  }
  void reorder(std::span<const sametick_phase> order) { order_.assign(order.begin(), order.end()); }
  void show(State state) const {
    state.put_all(hero_, heroes_);
    state.put(turns_field_, 0, turns_);
  }
  void save(Writer out) const { out.write(heroes_, turns_); }
  void load(Reader in) { in.read(heroes_, turns_); }

 private:
  struct Hero {
    std::int32_t hp, poison;
  };
  using System = void (HealAndPoison::*)();

  void add(Run run, const sametick_phase_info& info, System system) {
    order_.push_back(run.phase(info));
    systems_.push_back(system);
  }
  void count_turn() { turns_ += 1; }
  void count_bonus() { turns_ += 2; }
  void heal() {
    for (Hero& hero : heroes_) hero.hp = std::min(hero.hp + 4, 100);
  }
  void poison() {
    for (Hero& hero : heroes_) hero.hp -= hero.poison;
  }

  Component<Hero> hero_;
  Field<std::int32_t> turns_field_;
  std::vector<System> systems_;  // By phase.
  std::vector<sametick_phase> order_;
  std::array<Hero, 6> heroes_{};
  std::int32_t turns_ = 0;
};

const Simulation<HealAndPoison> kHealAndPoison("heal-and-poison", "two unordered phases change health");

}  // namespace
