// An unmodified program has no harness inside it to ask the shim what it saw. So all the processes of one run
// map a file that the tool made, and write to that as they go. What they wrote outlives a crash or an exec.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/control.hpp"

namespace sametick::harness::shim {

constexpr const char* kReportVariable = "SAMETICK_PROGRAM_REPORT";  // Holds the file's path.

// The start of the file. Notes follow it.
struct ProgramReport {
  static constexpr std::size_t kChosenSitesMax = 16'384;
  static constexpr std::size_t kNoteBytesMax = 64 << 20;  // The file is sparse.

  // From the tool. A shim of another version leaves the file alone.
  std::uint32_t version = kControlVersion;
  bool records_sites = false;
  std::uint32_t only_count = 0;
  std::uint32_t only[kChosenSitesMax] = {};  // As in SiteChoice.

  // From the shim.
  std::uint64_t calls[kSourceCount] = {};
  std::uint32_t threads_started = 0;
  std::uint64_t note_bytes = 0;  // Above the limit if notes were lost.
};

// Its text follows it. Notes are not aligned.
struct ProgramNote {
  enum Kind : std::uint32_t {
    kUnfinished,  // Its process died while writing it.
    // These have a process id for a number, and a program for a text.
    kExecuting,
    kNotExecuted,
    kSpawned,
    kEntered,  // The shim is in that process.
    kOwnMalloc,
    kStaticsWander,
    kVariable,
    kHomeFile,  // The number is 1 if it exists.
    kSite,      // The number is its id, the detail its Source, and the text its function.
    kFrame,     // Of the site before it, innermost first. The text is `detail` bytes of build id, and a path.
    kPythonStack,  // Of the site before it.
  };
  std::uint32_t text_bytes = 0;
  Kind kind = kUnfinished;
  std::uint64_t number = 0;
  std::uint64_t detail = 0;
};

}  // namespace sametick::harness::shim
