#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sametick::harness {

// What it means when the ticks of a log go back.
enum class Restart : std::uint8_t { kUnknown, kMatch, kRollback };

// How to read text logs. Each member is the flag of that name.
struct LogOptions {
  std::string tick_column;
  std::string id_column;
  std::string hash_column;
  std::vector<std::string> patterns;
  Restart restart = Restart::kUnknown;
  bool lines = false;
  std::vector<std::string> masks;
};

}  // namespace sametick::harness
