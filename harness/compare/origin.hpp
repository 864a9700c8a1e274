// Where a fault begins: the variable and the lines, as opposed to the shown field in which it came to light.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "protocol/inspection.hpp"

namespace sametick::harness {

constexpr std::size_t kOriginsMax = 3;

enum class Role : std::uint8_t { kDeclared, kAllocated, kWritten, kRead, kCalled };

struct OriginPlace {
  Role role = Role::kDeclared;
  SourceLocation location;
  std::optional<Tick> tick;
  Hook hook = Hook::kNone;  // If it was outside the tick.
  std::string run;          // Of a write: the finding's name for the run that made it.
  std::string source;       // The line's text, if its file is inside the project.
  Pass pass = Pass::kKept;
  bool frees = false;  // The write is that of freeing the block.
};

struct Origin {
  enum class Kind : std::uint8_t {
    kVariable,  // It differs between the runs, and matters.
    kShared,    // The same, where only the order of jobs made it differ.
    kCall,
    kUnset,       // `variable` is a member of a heap block's type, or a local variable.
    kFreed,       // It is read after its block was freed.
    kAddresses,   // `variable` is the type of the blocks.
    kReused,      // Likewise; it matters whether a new block lies where a freed one did.
    kLastWriter,  // `variable` is the shown field that differs. Never proved.
    kSuspect,     // A line that a language's runtime points to. Never proved.
  };

  bool proved = false;   // Changing only this decided whether the runs diverge, and a control did not.
  std::string variable;  // "g_cache.top_speed"; empty if it is not known.
  std::string a;
  std::string b;
  bool reordered = false;      // A container with equal contents, in another order.
  std::uint64_t others = 0;    // Further instances of the same member that were copied with it.
  std::uint64_t together = 0;  // Further members or lines without which it is not enough.
  std::vector<OriginPlace> places;
  Kind kind = Kind::kVariable;
  std::string entity;  // If `variable` is a field of a component.
};

// The words for these in JSON, in the order of their values.
constexpr std::array<const char*, 5> words_for(Role) {
  return {"declared", "allocated", "written", "read", "called"};
}
constexpr std::array<const char*, 3> words_for(Pass) { return {"kept", "rolled back", "earlier match"}; }
constexpr std::array<const char*, 9> words_for(Origin::Kind) {
  return {"variable", "shared", "call", "unset", "freed", "addresses", "reused", "last writer", "suspect"};
}
template <class Enum>
concept HasWords = requires(Enum value) { words_for(value); };

template <HasWords Enum>
constexpr const char* word_for(Enum value) {
  return words_for(value)[static_cast<std::size_t>(value)];
}

}  // namespace sametick::harness
