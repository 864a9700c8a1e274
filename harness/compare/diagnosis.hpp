// What the checks learnt about a failure, as data. report/wording.hpp turns it into sentences.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/source_location.hpp"
#include "protocol/check_id.hpp"
#include "protocol/plan.hpp"

namespace sametick::harness {

// One run that a check holds against the baseline: everything in which it differs from that run.
struct Trial {
  Variation variation;
  std::optional<Checkpoint> start;
  std::vector<std::string> command;  // Another build; or empty.
  Tick show_interval = 0;            // Above 0: the state is shown only so often, and on the last tick.
  bool shows_twice = false;
  std::optional<Tick> last_tick;  // If the trial ends before the scenario does.

  // A check whose factor this trial cannot help varying too. If that check fails alike, it is the cause.
  std::optional<CheckId> overlaps;
  bool is_essential = false;  // If the trial has no effect, the check is skipped, whatever the others show.

  // What the variation stands for, where its numbers do not tell.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> swapped_phases;  // In declared order.
  std::string missing_home_file;
  bool shows_only_last_tick = false;
  bool start_follows_loads = false;  // The run that saved `start` had itself been loaded.
  bool has_no_jobs = false;          // So the order of jobs had no effect.
};

struct Cause {
  enum class Kind : std::uint8_t {
    kUnknown,      // Nothing more exact than the check that failed.
    kUnexplained,  // Names: why the runs could not be pinned, if so.
    kMissingStamp,
    kShowChangesState,
    kSaveChangesState,
    kLoadLosesState,
    kLoadKeepsSetup,     // Of Variation::set_up_for.
    kUnorderedSystems,   // Those of Trial::swapped_phases.
    kFrameSystemWrites,  // Names: the system.
    kReadsFrameSystem,   // Names: the reader, the writer, then what they share.
    kUnsetLocal,
    kUnsetHeap,
    kReadAfterFree,
    kWriteAfterFree,
    kReusedAddress,
    kHeapAddresses,
    kOtherAddresses,
    kClockReading,
    kElapsedTime,
    kEntropy,
    kHashSeed,  // Python's, in a program that has no binding.
    kLocale,
    kTimeZone,
    kListingOrder,
    kCoreCount,
    kMachine,
    kHomeFolder,  // Names: the files that are read there.
    kHomeFile,    // Names: the file.
    kInexactMaths,
    kRoundingMode,
    kFlushToZero,
    kBuildsDifferInSchema,  // Names: the differences.
    kBehaviourChanged,
    kScenarioChanged,  // Names: the change.
    kEntityIdsMoved,
  };
  Kind kind = Kind::kUnknown;
  std::vector<std::string> names;
};

// A call to the system whose answer reaches the state.
struct GuiltyCall {
  std::string function;
  SourceLocation place;
  std::optional<SourceLocation> called_from;  // Only if a harmless call comes from the same place.
  bool operator==(const GuiltyCall&) const = default;
};

// Something that limits or adds to the evidence.
struct Note {
  enum class Kind : std::uint8_t {
    kComesAndGoes,
    kSecondRunDiffered,
    kTraceDidNotReplay,    // Names: the trace.
    kCheckpointMisled,     // Names: the run. Tick: the checkpoint's.
    kSystemInferred,       // Names: the run without system digests, then the earlier systems that may write.
    kSystemNotSingledOut,  // Names: the run without system digests, then the systems that write.
    kReadsFrameSystem,     // As the cause of that name.
    kCallsVariedTogether,
    kDoubleIsRounded,
    kStaticsMoved,
    kOnlyTogether,  // Names: the checks of the trials that shared the run, one for each.
  };
  Kind kind = Kind::kComesAndGoes;
  std::vector<std::string> names;
  Tick tick = 0;
};

struct Diagnosis {
  std::optional<Trial> trial;  // The smallest that fails.
  Cause cause;
  std::vector<GuiltyCall> calls;
  std::vector<Note> notes;
};

}  // namespace sametick::harness
