// The messages of a run that pauses before one tick, so that its parent can read its memory and try that tick
// with some of the memory changed. plan.proto specifies them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "process/call_stack.hpp"
#include "process/own_memory.hpp"
#include "protocol/hook.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {

class Codec;

struct Inspection {
  Tick tick = 0;                     // Pause before this one; for 0, before set-up.
  std::vector<MemoryRange> watched;  // Note the last write to these before the pause.
  std::string system;                // If set, pause inside the tick, just before this phase.
};

// A read or write that a watchpoint caught.
struct MemoryAccess {
  std::vector<CodeAddress> stack;
  Tick tick = 0;
  Hook hook = Hook::kNone;
};

struct MemoryPatch {
  std::uint64_t address = 0;  // Of a new block: the address whose alignment it needs.
  std::string bytes;
  std::string mask;  // The bits to change; empty for all.
  // Pairs of an offset in `bytes` and the index of a new block, whose address is added to the word there.
  std::vector<std::uint64_t> links;
};

// Run the tick once.
struct TickTrial {
  std::vector<MemoryPatch> new_blocks;
  std::vector<MemoryPatch> patches;
  std::vector<MemoryRange> watched;  // Note the first access to these,
  std::string system;                // or the first in this system, if it makes any.
  std::uint64_t cpu_ms = 0;          // A changed run may loop for ever.
};

// One of the two.
struct InspectOrder {
  std::optional<MemoryRange> read;
  std::optional<TickTrial> trial;
};

struct PausedProcess {
  std::vector<LoadedModule> modules;
  std::vector<std::uint64_t> blocks;  // Pairs of address and size: the live ones of the simulation's heap.
  bool has_more_blocks = false;
  std::uint64_t root = 0;            // What set-up returned.
  std::vector<std::uint64_t> hooks;  // The addresses of their code.
  std::uint64_t stack = 0;           // An address on it.
  bool forks = false;                // If not, a trial ends the run.
};

// The first comes unasked, and has `paused`. A trial in a fork gives one answer if it gets through the tick,
// and then one that has only `fork_has_ended`.
struct InspectAnswer {
  std::optional<PausedProcess> paused;
  std::string bytes;    // As many as could be read.
  bool agreed = false;  // The tick had the digest that the plan expects.
  bool fork_has_ended = false;
  std::optional<MemoryAccess> access;
  std::string cannot_watch;  // The system's reason.
};

void fields(Codec& codec, Inspection& inspection);
void fields(Codec& codec, InspectOrder& order);
void fields(Codec& codec, InspectAnswer& answer);

}  // namespace sametick::harness
