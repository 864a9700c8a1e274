#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "protocol/plan.hpp"

namespace sametick::harness {

// Notices a program or library that is rebuilt while we are running it. Its runs would differ from the
// earlier ones, and that is no fault of the simulation.
class KnownBuilds {
 public:
  // Throws a RunError if this command has loaded another build of one of these files before. Thread-safe.
  void require_unchanged(const std::vector<std::string>& command, const Reply& reply);

 private:
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::map<std::string, std::string>> build_ids_;  // By command and path.
};

}  // namespace sametick::harness
