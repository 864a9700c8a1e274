// What the child and the preloaded shim share. The shim has no C++ library, so this is plain data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shim/settings.hpp"

namespace sametick::harness::shim {

// The ways to start a process; client/start.hpp says what each means. A plan's own settings begin at set-up,
// so only a layout reaches static constructors and the start of main, which we call the early part of a
// process. Traces store these numbers, so add new ones only at the end.
enum class Layout : std::uint32_t {
  kPlain,
  kMoved,   // The stack lies lower, and the heap below the statics. Early allocations descend.
  kRandom,  // The system places stack, statics and libraries, differently each time.
  kEarlyFill,
  kEarlyClock,
  kEarlyEntropy,
  kEarlyLocale,
  kEarlyListing,
  kEarlyCores,
  kEarlyLibm,
  kEarlyZone,
  kEarlyMachine,
  kEarlyOneCore,
  kStackGuard,  // The stack protector's value, which functions leave behind. kEarlyFill includes this.
  kOtherHome,   // $HOME and the XDG variables name empty folders that are the run's own.
};
constexpr Layout kLastLayout = Layout::kOtherHome;
// Added to the number of any layout, this gives the run such a home folder too.
constexpr std::uint32_t kWithOtherHome = 64;
// Two runs of further layouts, for a runtime that seeds its hashes as it starts. The first are as
// kEarlyEntropy, each with other numbers. The second change only the runtime's hash seed, as the first do.
constexpr std::uint32_t kEarlyStreams = 8;
constexpr std::uint32_t kFirstEarlyStream = 32;
constexpr std::uint32_t kFirstHashSeed = kFirstEarlyStream + kEarlyStreams;
constexpr bool is_early_stream(std::uint32_t layout) { return layout - kFirstEarlyStream < kEarlyStreams; }
constexpr bool is_hash_seed(std::uint32_t layout) { return layout - kFirstHashSeed < kEarlyStreams; }
// What Layout::kEarlyFill fills with.
constexpr std::uint32_t kEarlyFill = fill_of(0x3F);

constexpr std::size_t kSitesMax = 2048;
constexpr std::size_t kSiteFramesMax = 24;

// The four bytes that lie this far before a heap block are written only as the block is allocated.
constexpr std::size_t kAllocationMarkOffset = 24;
// A fill of a new heap block begins this far before it, and ends as far after it.
constexpr std::size_t kMarginBytes = 16;

// Narrows the fills of a run down to the one that matters. Fills are numbered from 0 as they are made: those
// of the stack, or those of the chosen sites' heap blocks. Bytes count up from a block's front margin, and
// down from the top of a stack's fill. What is not chosen gets the baseline's fill.
struct FillChoice {
  std::uint64_t first = 0;
  std::uint64_t end = 0;  // 0: there is no choice, and all is filled.
  std::uint64_t first_byte = 0;
  std::uint64_t end_byte = 0;
  bool operator==(const FillChoice&) const = default;
};

// The last chosen fill that was made, or the last block that was varied in another way.
struct LastFill {
  std::uint64_t address = 0;  // Of the block, or the top of the stack.
  std::uint64_t size = 0;
  std::uint64_t tick = 0;
};

// Ids of sites are odd, so a list with only this one varies none. An empty list would vary all.
constexpr std::uint32_t kNoSite = 2;

// Which call stacks the shim is to tell apart.
struct SiteChoice {
  bool records = false;  // They are listed in Usage.
  // If there are any, answers and heap blocks are varied only for these. Ascending; the caller keeps them
  // alive.
  const std::uint32_t* only = nullptr;
  std::size_t only_count = 0;
  FillChoice fills;
};

// In the order of ShimReport.Source.
enum class Source : std::uint8_t {
  kClock,
  kEntropy,
  kLibm,
  kLocale,
  kListing,
  kCores,
  kFree,
  kZone,
  kMachine,
  kStaleWrite,
  kAllocation,  // Counted only while call stacks are told apart.
  kLocaleUse,   // Reading a number, or comparing names. Counted only under a foreign locale.
  kHomeFile     // A site's function is then the file's path.
};
constexpr std::size_t kSourceCount = 13;

// A call, as a place in a file. That is noted at once, as a library may be unloaded before the run ends.
struct Frame {
  const char* module = nullptr;  // Its path; "" for the program, and null for code that was made at run time.
  std::uintptr_t offset = 0;
  char build_id[32] = {};  // Empty if it is longer.
  std::uint8_t build_id_bytes = 0;
};

// The `function` of a site at which an engine's own allocator handed out a block.
constexpr const char* kPoolAllocated = "sametick_pool_allocated";

// One call stack that asked for something that the shim can vary.
struct Site {
  std::uint32_t id = 0;  // The same in every run of one build; never 0.
  Source source = Source::kClock;
  bool is_early = false;
  const char* function = nullptr;
  std::size_t frame_count = 0;
  Frame frames[kSiteFramesMax];  // Innermost first.
  std::uint32_t place = 0;       // A runtime's own line, in place of the frames.
};

constexpr std::size_t kHomeFilesMax = 256;

// A path in the user's home or XDG folders that the simulation tried to read.
struct HomeFile {
  const char* path = nullptr;
  bool exists = false;
};

struct Usage {
  std::uint64_t calls[kSourceCount] = {};
  std::uint64_t early_calls[kSourceCount] = {};
  std::uint32_t threads_started = 0;  // By the simulation.
  std::uint64_t fills = 0;            // How many were numbered for a FillChoice.
  LastFill last_fill;
  std::size_t site_count = 0;
  Site sites[kSitesMax];
  char variables[8][64] = {};  // The first that were read from the environment, of those that are not varied.
  HomeFile home_files[kHomeFilesMax];
};

struct Control {
  std::uint32_t version;
  // Ends the early part of the process. Call stacks are cut where they reach the harness's code.
  // Says whether stack and statics lie where they do in every run.
  bool (*attach)(std::uintptr_t harness_begin, std::uintptr_t harness_end);
  void (*configure)(const Settings& settings);
  void (*choose_sites)(const SiteChoice& choice);
  // The next five are explained in client/link.hpp.
  void (*enter)();
  void (*enter_aside)();
  void (*leave)();
  void (*call_hook)(void (*body)(void*), void* context);
  void (*begin_tick)(std::uint64_t tick);
  bool (*owns)(const void* block);  // Whether it lies in the simulation's heap.
  const Usage& (*sum_up)();
  std::size_t (*list_blocks)(std::uint64_t* pairs, std::size_t most);  // As list_live_blocks in heap.hpp.
  bool (*has_placed)(std::uintptr_t address);  // Whether it lies where the simulation's own mappings are put.
  const std::uint64_t* fills;                  // Usage::fills, for a signal handler to read.
  void (*set_place)(std::uint32_t place);      // For this thread.
  void (*keep_pool_blocks)();
  void (*use_stack)(std::uintptr_t low, std::uintptr_t high);  // As in stack.hpp.
};

// Raise this with every change to the types above, to settings.hpp, or to what a layout means.
constexpr std::uint32_t kControlVersion = 8;
constexpr const char* kControlSymbol = "sametick_shim_control";

}  // namespace sametick::harness::shim
