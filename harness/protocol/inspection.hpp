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
#include "protocol/runtime.hpp"
#include "scenario/scenario.hpp"

namespace sametick::harness {

class Codec;

struct Inspection {
  Tick tick = 0;                     // Pause before this one; for 0, before set-up.
  std::vector<MemoryRange> watched;  // Note the last write to these before the pause.
  std::string system;                // If set, pause inside the tick, just before this phase.
  bool is_after = false;             // Pause just after that tick or phase instead.

  // Above 0: jobs run in turn and in order, and the run pauses before the last job of this batch of the tick.
  // Batches count from 1, and only those of three jobs or more.
  std::uint32_t job_batch = 0;
  bool reverses_jobs = false;    // The other jobs of that batch run backwards.
  std::uint32_t jobs_after = 0;  // Pause earlier, before the job that has so many after it.

  // Above 0: the run does not pause. From `tick` on it waits for the shim to have made so many fills, answers
  // with the next access to `watched`, and ends.
  std::uint64_t after_fills = 0;
  std::string watched_variable;  // The key of one of the runtime's, in place of `watched`.
};

// Which run of a tick something happened in.
enum class Pass : std::uint8_t { kKept, kRolledBack, kEarlierMatch };

// Where a run was: as a watchpoint caught a read or write, or as it paused.
struct RunPoint {
  std::vector<CodeAddress> stack;
  Tick tick = 0;
  Hook hook = Hook::kNone;                // kTick throughout a tick, also in an engine with a frame hook.
  std::vector<FrameRegisters> registers;  // For each frame.
  Pass pass = Pass::kKept;
};

struct MemoryPatch {
  std::uint64_t address = 0;  // Of a new block: the address whose alignment it needs.
  std::string bytes;
  std::string mask;  // The bits to change; empty for all.
  // Pairs of an offset in `bytes` and the index of a new block, whose address is added to the word there.
  std::vector<std::uint64_t> links;
};

// Change the memory, and run on.
struct TickTrial {
  // In place of running, show the state before and after the change.
  enum class Shows : std::uint8_t { kNothing, kSynced, kLocalToo };

  std::vector<MemoryPatch> new_blocks;
  std::vector<MemoryPatch> patches;
  std::vector<MemoryRange> watched;  // Note the first access to these,
  std::string system;                // or the first in this system, if it makes any.
  std::uint64_t cpu_ms = 0;          // A changed run may loop for ever.
  // At least the paused tick is finished. Later ones have a frame each, and no presentation or rollback.
  Tick last_tick = 0;
  Shows shows = Shows::kNothing;
  // If set, the trial ends as the next job begins, and its digest is the hash of these bytes.
  std::optional<MemoryRange> job_result;
  RuntimeTrial runtime;
};

// One of the three.
struct InspectOrder {
  std::optional<MemoryRange> read;
  std::optional<TickTrial> trial;
  std::optional<MemoryRange> hash;
  std::optional<RuntimeOrder> runtime;
};

struct PausedProcess {
  std::vector<LoadedModule> modules;
  // Pairs of address and size: the live blocks of the simulation's heap, and what it has mapped for itself.
  std::vector<std::uint64_t> blocks;
  bool has_more_blocks = false;
  std::uint64_t root = 0;            // What set-up returned.
  std::vector<std::uint64_t> hooks;  // The addresses of their code.
  RunPoint point;
  bool forks = false;  // If not, a trial ends the run.
  std::vector<LibraryState> library_states;
  std::uint32_t jobs = 0;  // In the batch that it paused in.
};

// A field whose shown value a trial's patches changed.
struct ShownChange {
  std::string entity;
  std::string field;  // "Position.x"
  std::string before;
  std::string after;
};

// The first comes unasked, and has `paused`. A trial in a fork gives one answer if it gets through its ticks,
// and then one that has only `fork_has_ended`.
struct InspectAnswer {
  std::optional<PausedProcess> paused;
  std::string bytes;                    // As many as could be read.
  std::optional<std::uint64_t> digest;  // Of a trial's ticks, or of memory. 0 after showing the state.
  bool fork_has_ended = false;
  std::optional<RunPoint> access;
  std::string cannot_watch;  // The system's reason.
  std::vector<ShownChange> changes;
  std::optional<RunPoint> fill;  // With Inspection::after_fills: the last access before, if on the heap.
  RuntimeAnswer runtime;
};

void fields(Codec& codec, Inspection& inspection);
void fields(Codec& codec, InspectOrder& order);
void fields(Codec& codec, InspectAnswer& answer);

}  // namespace sametick::harness
