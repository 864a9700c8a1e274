#pragma once

#include <string>
#include <vector>

namespace sametick::harness {

enum class StarterKind { kEcs, kCApi };

struct Starter {
  std::vector<std::string> files;     // Below the folder.
  std::vector<std::string> commands;  // They build it, accept its first golden, and verify it.
};

// Writes a starter project. If any of its files exists, that is an InputError, and nothing is written.
[[nodiscard]] Starter write_starter(const std::string& folder, StarterKind kind);

}  // namespace sametick::harness
