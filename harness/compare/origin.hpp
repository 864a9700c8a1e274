// Where a fault begins: the variable and the lines, as opposed to the shown field in which it came to light.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "protocol/hook.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {

constexpr std::size_t kOriginsMax = 3;

enum class Role : std::uint8_t { kDeclared, kAllocated, kWritten, kRead, kCalled };
constexpr const char* kRoleNames[] = {"declared", "allocated", "written", "read", "called"};

struct OriginPlace {
  Role role = Role::kDeclared;
  SourceLocation location;
  std::optional<Tick> tick;
  Hook hook = Hook::kNone;  // If it was outside the tick.
  std::string run;          // Of a write: the finding's name for the run that made it.
  std::string source;       // The line's text, if its file is inside the project.
};

struct Origin {
  bool proved = false;   // Changing it removed the divergence, and a control kept it.
  std::string variable;  // "g_cache.top_speed"; empty for a call.
  std::string a;
  std::string b;
  bool reordered = false;      // A container with equal contents, in another order.
  std::uint64_t others = 0;    // Further instances of the same member that were copied with it.
  std::uint64_t together = 0;  // Further members without which copying it is not enough.
  std::vector<OriginPlace> places;
};

}  // namespace sametick::harness
