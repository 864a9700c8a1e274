#include "child/registry.hpp"

#include "base/error.hpp"
#include "base/growable.hpp"

#include <fmt/format.h>

namespace sametick::harness {
namespace {

struct Registry {
  std::map<std::string, Simulation> simulations;
  std::string first_error;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void add_simulation(const sametick_simulation& hooks) {
  const auto text = [](const char* given) { return std::string(given == nullptr ? "" : given); };
  const std::string name = text(hooks.name);
  const auto require = [&](bool holds, const char* complaint) {
    if (!holds) throw Misuse(fmt::format("the simulation `{}` {}", name, complaint));
  };
  require(!name.empty(), "has no name");
  require(hooks.setup != nullptr || hooks.loop != nullptr, "has no setup hook");
  require(hooks.show != nullptr, "has no show hook");
  require(hooks.tick != nullptr || hooks.frame != nullptr || hooks.loop != nullptr,
          "has neither a tick nor a frame hook, nor a loop hook");
  require(!registry().simulations.contains(name), "is registered twice");
  registry().simulations[name] = {name, text(hooks.summary), text(hooks.build), hooks};
}

}  // namespace

void register_simulation(const sametick_simulation* simulation) {
  try {
    add_simulation(read_growable(simulation, "sametick_simulation", offsetof(sametick_simulation, loop)));
  } catch (const Misuse& error) {
    if (registry().first_error.empty()) registry().first_error = error.what();
    throw;
  }
}

const Simulation& simulation_named(const std::string& name) {
  const auto found = registered_simulations().find(name);
  if (found == registered_simulations().end())
    throw RunError(fmt::format("this build has no simulation `{}`", name));
  return found->second;
}

const std::map<std::string, Simulation>& registered_simulations() {
  if (!registry().first_error.empty()) throw Misuse(registry().first_error);
  return registry().simulations;
}

}  // namespace sametick::harness
