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

struct Account {
  std::int32_t coins, ore;
};
SAMETICK_COMPONENT(Account, coins, ore);

// The first field is computed from the second, by a later system.
void bank(World& world, Setup& setup) {
  world.spawn(Account{});
  world.system("Deposit", [bonus = setup.param("bonus", 0)](Account& account) {
    account.ore += 1000 + bonus;  // deposits ore
  });
  world.system("Sell", [](Account& account) { account.coins = 3 * account.ore; }).after("Deposit");
}

const Registration kBank("bank", "a bank that pays for ore", bank);
const Registration kMine("mine", "a mine with a choice of faults", mine);

}  // namespace
