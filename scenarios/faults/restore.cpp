// Saves that bring back every visible value, and still not the same game.
#include <algorithm>
#include <sametick/engine.hpp>
#include <unordered_map>

#include "dice.h"

namespace {
using namespace sametick::engine;

// A crate lands on a springboard that throws it again. The contact solver starts from the last step's
// impulse, which is not saved. That is zero in flight, so only a save during the few ticks of contact shows
// it.
class WarmStart {
 public:
  explicit WarmStart(Run run)
      : fixed_(run.param("fixed", false)),
        crate_component_(run.schema().component<Crate>(
            "Crate", {{"y", &Crate::y}, {"v", &Crate::v}, {"resting", &Crate::resting}})),
        solve_(run.phase({.name = "Solve"})) {
    Dice dice{run.seed()};
    crate_.y = roll_between(&dice, 2, 4);
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(solve_);
    crate_.v -= 9.8F * run.step_seconds();
    if (crate_.y <= 0) solve_contact();
    crate_.y += crate_.v * run.step_seconds();
  }
  void show(State state) const { state.put(crate_component_, 1, crate_); }
  void save(Writer out) const {
    out.write(crate_);
    if (fixed_) out.write(impulse_);
  }
  void load(Reader in) {
    in.read(crate_);
    impulse_ = 0;
    if (fixed_) in.read(impulse_);
  }

 private:
  struct Crate {
    float y, v;
    std::int32_t resting;
  };

  void solve_contact() {
    if (++crate_.resting > 5) {
      crate_ = {.y = 0, .v = 6, .resting = 0};
      impulse_ = 0;
      return;
    }
    crate_.v += impulse_;
    for (int iteration = 0; iteration < 4; ++iteration) {
      const float change = std::max(-0.6F * crate_.v, -impulse_);
      impulse_ += change;
      crate_.v += change;
    }
    crate_.v = std::min(crate_.v, 0.0F);
  }

  bool fixed_;
  Component<Crate> crate_component_;
  sametick_phase solve_;
  Crate crate_{};
  float impulse_ = 0;
};

// Towns are founded early, and loading inserts them again in another order. Nothing minds until the harvest,
// which is too small for all, and goes to those that the map lists first.
class MapOrder {
 public:
  explicit MapOrder(Run run)
      : fixed_(run.param("fixed", false)),
        town_(run.schema().component<Town>("Town", {{"people", &Town::people}, {"grain", &Town::grain}})),
        grow_(run.phase({.name = "Grow"})),
        harvest_(run.phase({.name = "Harvest"})),
        dice_{run.seed()} {}

  void tick(Run run) {
    ++tick_;
    grow(run);
    harvest(run);
  }
  void show(State state) const {
    for (const auto& [tile, town] : towns_) state.put(town_, tile, town);
  }
  void save(Writer out) const {
    out.write(tick_, dice_, towns_.size());
    for (const auto& [tile, town] : towns_) out.write(tile, town);
  }
  void load(Reader in) {
    std::size_t count = 0;
    in.read(tick_, dice_, count);
    towns_.clear();
    for (std::uint32_t tile = 0; towns_.size() < count;) {
      in.read(tile);
      in.read(towns_[tile]);
    }
  }

 private:
  static constexpr int kLastFounding = 20;
  static constexpr int kHarvest = kLastFounding + 100;
  struct Town {
    std::int32_t people, grain;
  };

  void grow(Run run) {
    const PhaseScope scope = run.enter(grow_);
    if (tick_ <= kLastFounding) towns_.try_emplace(static_cast<std::uint32_t>(roll_below(&dice_, 4096)));
    for (auto& [tile, town] : towns_) ++town.people;
  }
  void harvest(Run run) {
    const PhaseScope scope = run.enter(harvest_);
    if (tick_ != kHarvest) return;
    std::vector<std::uint32_t> queue;
    queue.reserve(towns_.size());
    for (const auto& [tile, town] : towns_) queue.push_back(tile);
    if (fixed_) std::sort(queue.begin(), queue.end());
    std::int32_t left = 800;
    for (const std::uint32_t tile : queue) {
      Town& town = towns_[tile];
      town.grain = std::min(town.people, left);
      left -= town.grain;
    }
  }

  bool fixed_;
  Component<Town> town_;
  sametick_phase grow_, harvest_;
  Dice dice_;
  int tick_ = 0;
  std::unordered_map<std::uint32_t, Town> towns_;  // By tile.
};

const Simulation<WarmStart> kWarmStart("warm-start", "a solver's starting guess is not saved");
const Simulation<MapOrder> kMapOrder("map-order", "a loaded hash map iterates in another order");

}  // namespace
