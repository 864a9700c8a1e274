// A world that keeps state where no save reaches: in a capture, in a service and in a static.
#include <sametick/simulation.hpp>

namespace {
using namespace sametick;

struct Miner {
  std::int32_t ore;
};
SAMETICK_COMPONENT(Miner, ore);

struct Lift {
  static constexpr const char* kName = "Lift";
  std::int32_t trips = 0;
};

void mine(World& world, Setup& setup) {
  const std::string fault(setup.param("fault", "none"));
  world.provide(Lift{});
  world.spawn(Miner{0});
  world.system("Dig", [fault, shifts = 0](Miner& miner, Service<Lift> lift) mutable {
    static std::int32_t blasts = 0;
    ++shifts;
    ++lift->trips;
    ++blasts;
    miner.ore += fault == "capture"   ? shifts
                 : fault == "service" ? lift->trips
                 : fault == "static"  ? blasts
                                      : 1;
  });
}

const Registration kMine("mine", "a mine with a choice of faults", mine);

}  // namespace
