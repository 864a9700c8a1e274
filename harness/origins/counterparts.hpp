// Which object of the bad run stands for which of the good run. Their addresses differ, as their pasts do.
#pragma once

#include <map>
#include <set>
#include <span>

#include "origins/paused_run.hpp"

namespace sametick::harness {

// Bytes of the good run, and where they belong in the bad one.
struct Transplant {
  std::uint64_t good = 0;
  std::uint64_t bad = 0;
  std::uint64_t size = 0;
  std::uint64_t mask = 0;  // Of a bit-field.
  bool has_pointers = false;
};

class Counterparts {
 public:
  struct Pair {
    MemoryRange good;
    std::uint64_t bad = 0;
  };

  Counterparts(PausedRun& good, PausedRun& bad) : good_(good), bad_(bad) {}

  // Replaces the pairs that lie inside it.
  void add(MemoryRange good, std::uint64_t bad);
  // This block belongs to a container that can only be copied whole, so nothing in it has a counterpart.
  void set_apart(MemoryRange block) { apart_.insert(block.address); }
  [[nodiscard]] bool is_apart(std::uint64_t good) const;
  [[nodiscard]] std::optional<std::uint64_t> of(std::uint64_t good) const;
  [[nodiscard]] bool is_taken(std::uint64_t bad) const;
  [[nodiscard]] std::vector<Pair> within(MemoryRange good) const;

  // The trial that copies these into the bad run. A pointer is turned to its target's counterpart. A target
  // that has none is copied too, into a new block.
  [[nodiscard]] TickTrial trial_of(std::span<const Transplant> transplants) const;

 private:
  PausedRun& good_;
  PausedRun& bad_;
  std::map<std::uint64_t, Pair> pairs_;
  std::map<std::uint64_t, std::uint64_t> taken_;  // The sizes of the bad run's.
  std::set<std::uint64_t> apart_;
};

}  // namespace sametick::harness
