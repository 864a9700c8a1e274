// What debug information tells of a paused run: where a walk begins, and the types of what it finds.
#pragma once

#include <list>

#include "origins/walk.hpp"

namespace sametick::harness {

// The types and declarations that it hands out live as long as it does.
class PausedProgram {
 public:
  // Reads debug information until the deadline.
  PausedProgram(PausedRun& good, PausedRun& bad, std::chrono::steady_clock::time_point deadline);

  [[nodiscard]] std::vector<Difference> differences(Counterparts& counterparts);
  [[nodiscard]] const std::vector<std::string>& unread() const { return unread_; }

 private:
  struct Module {
    Module(const LoadedModule& module, std::chrono::steady_clock::time_point deadline)
        : loaded(module), types(module, deadline) {}
    const LoadedModule& loaded;
    DebugTypes types;
  };

  [[nodiscard]] const DebugType* class_of_vtable(std::uint64_t address);
  void add_setup_root(Walk& walk);

  PausedRun& good_;
  PausedRun& bad_;
  std::list<Module> modules_;
  std::vector<std::string> unread_;
};

}  // namespace sametick::harness
