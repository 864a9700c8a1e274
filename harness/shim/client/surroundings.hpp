// The messages of surroundings.proto.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "process/call_stack.hpp"
#include "shim/control.hpp"

namespace sametick::harness {

class Codec;

// What a run is to see around it. The defaults are the pinned baseline. These also come from traces, so any
// value may be out of range.
struct Surroundings : shim::Settings {
  enum class Rounding : std::uint8_t { kUntouched, kUpward, kDownward };

  std::uint32_t layout = 0;  // A shim::Layout: where stack and statics lie, and what runs before set-up sees.

  // Under the layout that gives an empty home folder: the user's files and folders to copy into it.
  std::vector<std::string> copied_home_files;
  bool alter_home_files = false;  // The numbers in the copies of text files are changed.

  // Answers and heap blocks are varied only for these calls; if there is none, for all.
  std::vector<std::uint32_t> only_sites;

  Rounding rounding = Rounding::kUntouched;
  bool flip_flush_to_zero = false;

  shim::FillChoice only_fills;

  // One of the topics that the program's runtime can vary itself, and which of its values, from 1.
  std::string runtime_factor;
  std::uint32_t runtime_value = 0;

  bool operator==(const Surroundings&) const = default;
};

// What the shim could do in a child, and what the simulation asked of it.
struct ShimReport {
  struct Site {
    std::uint32_t id = 0;
    shim::Source source = shim::Source::kClock;
    bool is_early = false;
    std::string function;
    // The child sends the whole stack as `frames`; the first release sent `places` instead, such as
    // "game.cpp:41". From either, the tool fills `locations` with the simulation's own. Innermost first.
    std::vector<CodeAddress> frames;
    std::vector<std::string> places;
    std::vector<SourceLocation> locations;
    // In place of a stack: the handle of a runtime's line, for which the child sends that line and its
    // caller.
    std::uint32_t runtime_place = 0;
    std::vector<SourceLocation> lines;
  };
  // A path in the user's home or XDG folders that the simulation tried to read.
  struct HomeFile {
    std::string path;
    bool exists = false;
  };

  std::string unavailable;                 // Why it is not loaded; empty if it is.
  std::string ineffective;                 // Why a setting of this run failed its test; empty if none did.
  std::vector<std::uint64_t> calls;        // By shim::Source.
  std::vector<std::uint64_t> early_calls;  // Those made before sametick_main, which are not in `calls`.
  std::vector<Site> sites;                 // If callers were to be named.
  bool statics_wander = false;             // The system would not turn address randomisation off.
  std::uint64_t disturbed_frames = 0;      // Those that began in another floating-point mode.
  std::vector<std::string> variables;  // Those of the environment that were read, and that no check varies.
  std::vector<HomeFile> home_files;
  bool has_other_home = false;        // The run had a home folder of its own.
  std::uint32_t threads_started = 0;  // By the simulation.
  std::uint64_t fills = 0;            // These two are explained in shim::Usage.
  shim::LastFill last_fill;
};

// What a language's runtime needs in the environment of a pinned run.
struct RuntimeEnvironment {
  std::vector<std::string> variables;  // NAME=VALUE
  std::string hash_seed_variable;
};

// From a child that has the shim: what its parent needs to preload that into later runs.
struct Preloadable {
  std::string program;  // The file that the system executed.
  std::string shim;
  std::uint32_t control_version = 0;
  RuntimeEnvironment runtime;
};

void fields(Codec& codec, CodeAddress& address);
void fields(Codec& codec, SourceLocation& line);
void fields(Codec& codec, Preloadable& preloadable);
void fields(Codec& codec, Surroundings& surroundings);
void fields(Codec& codec, ShimReport& report);

}  // namespace sametick::harness
