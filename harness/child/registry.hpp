#pragma once

#include <sametick/sametick.h>

#include <map>
#include <string>

namespace sametick::harness {

struct Simulation {
  std::string name;
  std::string summary;
  std::string build;
  sametick_simulation hooks;
};

// Throws Misuse, and remembers it: simulations register before main, where nobody can see an error.
void register_simulation(const sametick_simulation* simulation);
// Throws the first such error.
[[nodiscard]] const std::map<std::string, Simulation>& registered_simulations();
// Throws a RunError if there is none.
[[nodiscard]] const Simulation& simulation_named(const std::string& name);

}  // namespace sametick::harness
