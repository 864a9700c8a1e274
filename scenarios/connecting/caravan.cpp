// A C++ game whose own structs are shown as they are: nested, with enums, strings, containers and a pointer.
// With `--set bug=true`, its load forgets whom each wagon follows.
#include <list>
#include <map>
#include <optional>
#include <sametick/engine.hpp>
#include <string>
#include <vector>

namespace {

using namespace sametick::engine;

struct Point {
  float x, y;
};
enum class Mode : std::uint8_t { Resting, Rolling };

struct Journey {
  Mode mode = Mode::Resting;
  Point position{};
  std::vector<Point> trail;
};

struct Wagon {
  std::string driver;
  Journey journey;
  const Wagon* leader = nullptr;
};

struct Market {
  std::int32_t day = 0;
  std::map<std::string, std::int32_t> prices;
  std::optional<Point> fair;
};

class Caravan {
 public:
  explicit Caravan(Run run)
      : market_view_(run.schema().component<Market>("Market", SAMETICK_GLOBAL)),
        wagon_view_(run.schema().component<Wagon>(
            "Wagon", {{"driver", &Wagon::driver, SAMETICK_KIND},
                      {"journey", &Wagon::journey},
                      {"leader", [this](const Wagon& wagon) { return ids_.of(wagon.leader); }}})),
        travel_(run.phase({.name = "Travel"})),
        has_bug_(run.param("bug", false)) {
    for (const char* driver : {"tinker", "tailor", "cooper"}) join(driver);
    market_.prices = {{"salt", static_cast<std::int32_t>(run.seed() % 9)}, {"silk", 40}};
  }

  void tick(Run run) {
    const PhaseScope scope = run.enter(travel_);
    market_.prices["salt"] += ++market_.day % 3 - 1;
    if (market_.day % 10 == 0) {
      market_.fair = wagons_.front().journey.position;
      ids_.remove(&wagons_.front());
      wagons_.pop_front();
      wagons_.front().leader = nullptr;
      join("hand " + std::to_string(market_.day));
    }
    for (Wagon& wagon : wagons_) travel(wagon);
  }

  void show(State state) const {
    state.put(market_view_, 0, market_);
    for (const Wagon& wagon : wagons_) state.put(wagon_view_, ids_.of(&wagon), wagon);
  }

  void save(Writer out) const {
    out.write(market_, std::uint64_t{wagons_.size()});
    ids_.save(out, wagons_);
    for (const Wagon& wagon : wagons_) out.write(wagon.driver, wagon.journey, ids_.of(wagon.leader));
  }

  void load(Reader in) {
    std::uint64_t count = 0;
    in.read(market_, count);
    wagons_.assign(count, {});
    ids_.load(in, wagons_);
    for (Wagon& wagon : wagons_) {
      Id leader = kNullId;
      in.read(wagon.driver, wagon.journey, leader);
      if (!has_bug_) wagon.leader = ids_.object<Wagon>(leader);
    }
  }

 private:
  void join(std::string driver) {
    wagons_.push_back({std::move(driver), {}, wagons_.empty() ? nullptr : &wagons_.back()});
    ids_.add(&wagons_.back());
  }

  static void travel(Wagon& wagon) {
    Journey& journey = wagon.journey;
    const bool has_room =
        wagon.leader == nullptr || wagon.leader->journey.position.x > journey.position.x + 2;
    journey.mode = has_room ? Mode::Rolling : Mode::Resting;
    if (!has_room) return;
    journey.trail.push_back(journey.position);
    journey.position.x += 0.75f;
  }

  Market market_;
  std::list<Wagon> wagons_;
  Ids ids_;
  Component<Market> market_view_;
  Component<Wagon> wagon_view_;
  sametick_phase travel_;
  bool has_bug_;
};

const Simulation<Caravan> kCaravan("caravan", "wagons that follow each other");

}  // namespace

int main(int argc, char** argv) { return sametick_main(argc, argv); }
