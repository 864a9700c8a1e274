// Vehicles wait at a bridge that takes one at a time, in a container that is ordered by their addresses.
#include <map>
#include <memory>
#include <sametick/engine.hpp>
#include <unordered_set>

#include "dice.h"

namespace {
using namespace sametick::engine;

struct Vehicle {
  std::uint64_t id;
  std::int32_t distance;  // To the bridge.
  std::int32_t crossings;
};

struct MapQueue {
  std::map<Vehicle*, std::int32_t> tolls;
  void add(Vehicle* vehicle) { tolls[vehicle] = 5; }
  [[nodiscard]] Vehicle* first() const { return tolls.empty() ? nullptr : tolls.begin()->first; }
};

struct SetQueue {
  std::unordered_set<Vehicle*> vehicles;
  void add(Vehicle* vehicle) { vehicles.insert(vehicle); }
  [[nodiscard]] Vehicle* first() const {
    Vehicle* chosen = nullptr;
    for (Vehicle* vehicle : vehicles) {
      if (chosen == nullptr || vehicle->crossings < chosen->crossings) chosen = vehicle;
    }
    return chosen;
  }
};

// The mend: the lowest id goes first.
struct IdQueue {
  Vehicle* lowest = nullptr;
  void add(Vehicle* vehicle) {
    if (lowest == nullptr || vehicle->id < lowest->id) lowest = vehicle;
  }
  [[nodiscard]] Vehicle* first() const { return lowest; }
};

template <class Queue>
class Bridge {
 public:
  explicit Bridge(Run run)
      : fixed_(run.param("fixed", false)),
        vehicle_(run.schema().component<Vehicle>(
            "Vehicle", {{"distance", &Vehicle::distance}, {"crossings", &Vehicle::crossings}})),
        cross_(run.phase({.name = "Cross"})),
        dice_{run.seed()} {
    for (std::uint64_t id = 1; id <= 24; ++id) {
      vehicles_.push_back(std::make_unique<Vehicle>(Vehicle{id, 10 + roll_below(&dice_, 4), 0}));
    }
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(cross_);
    if (Vehicle* next = fixed_ ? drive<IdQueue>() : drive<Queue>()) {
      ++next->crossings;
      next->distance = 5 + roll_below(&dice_, 10);
    }
  }
  void show(State state) const {
    for (const auto& vehicle : vehicles_) state.put(vehicle_, vehicle->id, *vehicle);
  }
  void save(Writer out) const {
    out.write(dice_);
    for (const auto& vehicle : vehicles_) out.write(*vehicle);
  }
  void load(Reader in) {
    in.read(dice_);
    for (const auto& vehicle : vehicles_) in.read(*vehicle);
  }

 private:
  // Returns the vehicle whose turn it is, if any is waiting.
  template <class Waiting>
  Vehicle* drive() {
    Waiting waiting;
    for (const auto& vehicle : vehicles_) {
      if (vehicle->distance > 0) --vehicle->distance;
      if (vehicle->distance == 0) waiting.add(vehicle.get());
    }
    return waiting.first();
  }

  bool fixed_;
  Component<Vehicle> vehicle_;
  sametick_phase cross_;
  Dice dice_;
  std::vector<std::unique_ptr<Vehicle>> vehicles_;
};

const Simulation<Bridge<MapQueue>> kPointerMap("pointer-map", "vehicles wait in a map keyed by pointer");
const Simulation<Bridge<SetQueue>> kPointerSet("pointer-set", "vehicles wait in a hash set of pointers");

}  // namespace
