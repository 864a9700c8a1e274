// The standard containers, as GCC's library lays them out on a 64-bit system. Those of other libraries are
// ordinary structs to us.
#pragma once

#include <optional>
#include <vector>

#include "origins/paused_run.hpp"
#include "symbols/debug_types.hpp"

namespace sametick::harness {

struct Container {
  enum class Kind : std::uint8_t { kString, kVector, kDeque, kList, kTree, kHashTable };
  Kind kind = Kind::kVector;
  const DebugType* key = nullptr;    // At the start of each element of a map or set.
  const DebugType* value = nullptr;  // Null for a set and for a string.
  std::uint64_t value_offset = 0;
  std::uint64_t alignment = 1;  // Of an element.

  [[nodiscard]] static std::optional<Container> of(const DebugType& type);
  // Of a string or a vector.
  [[nodiscard]] MemoryRange storage(PausedRun& run, std::uint64_t address) const;
  // Their addresses, in the order of iteration. Nothing if there are too many, or the container is damaged.
  [[nodiscard]] std::optional<std::vector<std::uint64_t>> elements(PausedRun& run,
                                                                   std::uint64_t address) const;
  // The words that tend to be touched when it is changed or iterated.
  [[nodiscard]] std::vector<MemoryRange> words_to_watch(PausedRun& run, std::uint64_t address) const;
  // A word that is read as its first element is.
  [[nodiscard]] MemoryRange word_of_order(PausedRun& run, std::uint64_t address) const;
};

}  // namespace sametick::harness
