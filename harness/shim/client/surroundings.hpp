// The messages of surroundings.proto.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source_location.hpp"
#include "shim/control.hpp"

namespace sametick::harness {

class Codec;

// What the shim shows the simulation. The defaults are the pinned baseline. Most of these are explained at
// shim::Settings. They also come from traces, so any value may be out of range.
struct Surroundings {
  enum class Rounding : std::uint8_t { kUntouched, kUpward, kDownward };

  std::uint32_t layout = 0;  // Where stack and statics lie, and what runs before set-up sees.

  std::uint32_t fresh_fill = 0;
  std::uint32_t freed_fill = 0;
  std::uint32_t stack_fill = 0;
  std::uint32_t heap_order = 0;
  std::uint64_t heap_seed = 0;
  bool reuse_at_once = false;

  std::uint64_t clock_offset_ns = 0;
  std::uint32_t clock_rate = 0;
  std::uint64_t tick_ns = 0;

  std::uint64_t entropy_seed = 0;

  bool foreign_locale = false;
  std::uint32_t time_zone = 0;
  std::uint32_t listing_order = 0;
  std::uint32_t cores = 0;
  bool other_machine = false;
  // Under the layout that gives an empty home folder: the user's files and folders to copy into it.
  std::vector<std::string> copied_home_files;
  bool alter_home_files = false;  // The numbers in the copies of text files are changed.

  std::int32_t libm_ulps = 0;
  bool libm_coarse = false;

  // Clock, entropy and maths are varied only for these calls; if there is none, for all.
  std::vector<std::uint32_t> only_sites;

  Rounding rounding = Rounding::kUntouched;
  bool flip_flush_to_zero = false;

  bool operator==(const Surroundings&) const = default;
};

// What the shim could do in a child, and what the simulation asked of it.
struct ShimReport {
  struct Site {
    std::uint32_t id = 0;
    shim::Source source = shim::Source::kClock;
    bool is_early = false;
    std::string function;
    std::vector<std::string> places;        // The simulation's own frames, innermost first: "game.cpp:41".
    std::vector<SourceLocation> locations;  // The same frames, which the tool looks up.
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
};

void fields(Codec& codec, Surroundings& surroundings);
void fields(Codec& codec, ShimReport& report);

}  // namespace sametick::harness
