#include "protocol/description.hpp"

namespace sametick::harness {

void add_own_phases(std::vector<Phase>& phases) {
  phases.push_back({.name = "script"});
  for (const char* hook : {"setup", "tick", "frame", "present", "save", "load"}) {
    phases.push_back({.name = hook, .is_hook = true});
  }
}

}  // namespace sametick::harness
