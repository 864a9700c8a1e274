#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "protocol/plan.hpp"

namespace sametick::harness {

// What earlier runs of each command have told us about its files. Thread-safe.
class KnownBuilds {
 public:
  // Throws a RunError if this command has loaded another build of one of these files before. Its runs would
  // differ from the earlier ones, and that is no fault of the simulation.
  void note_run(const std::vector<std::string>& command, const Reply& reply);

  // Nothing unless an earlier run had a shim of our version, in the very program that the command names.
  // Behind a launcher such as qemu, ssh or a script, preloading would put the shim into the launcher.
  // `folder` is where the command starts; empty for the working folder.
  [[nodiscard]] std::optional<Preloadable> preloadable(const std::vector<std::string>& command,
                                                       const std::string& folder);

 private:
  struct Files {
    std::map<std::string, std::string> build_ids;  // By path.
    std::optional<Preloadable> preloadable;
  };

  std::mutex mutex_;
  std::map<std::vector<std::string>, Files> by_command_;
};

}  // namespace sametick::harness
