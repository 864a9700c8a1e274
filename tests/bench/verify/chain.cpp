// Many small systems in a row, which is the hardest case for what `verify` does around each system.
#include <sametick/simulation.hpp>
#include <string>

namespace {
using namespace sametick;

struct Counter {
  std::uint32_t value;
};
SAMETICK_COMPONENT(Counter, value);

void chain(World& world, Setup& /*setup*/) {
  for (std::uint32_t link = 0; link < 300; ++link) {
    const std::string name = "Link" + std::to_string(link);
    const SystemBuilder system =
        world.system(name, [link](Counter& counter) { counter.value = counter.value * 3 + link; });
    if (link > 0) system.after("Link" + std::to_string(link - 1));
  }
  for (std::uint32_t entity = 0; entity < 100; ++entity) world.spawn(Counter{entity});
}

const Registration kChain("chain", "300 systems, each after the one before", chain);

}  // namespace
