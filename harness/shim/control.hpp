// What the child and the preloaded shim share. The shim has no C++ library, so this is plain data.
// Traces store the numbers of layouts, orders, fills and zones, so add new ones only at the end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sametick::harness::shim {

// Static constructors and the start of main run before the child has read its plan. Only this reaches them.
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

enum class Order : std::uint32_t { kAscending, kDescending, kScrambled };

// A fill is 0 for the baseline's (zeros; freed memory keeps its contents), fill_of(byte), or kVaryingFill:
// large positive numbers, which differ from block to block.
constexpr std::uint32_t fill_of(std::uint8_t byte) { return 0x100U | byte; }
constexpr std::uint32_t kVaryingFill = 0x27D;
constexpr std::uint32_t kEarlyFill = fill_of(0x3F);

constexpr std::int64_t kNsPerSecond = 1'000'000'000;
constexpr std::int64_t kPinnedDateSeconds = 1'718'193'600;  // Wednesday 12 June 2024, noon in UTC.
constexpr std::int64_t kReadingNs = 1000;                   // What each reading of the pinned clock takes.
constexpr std::uint32_t kStallingClockRate = 1000;          // A clock this fast also stalls now and then.
constexpr std::uint32_t kPinnedCores = 4;
constexpr std::uint32_t kManyCores = 48;

struct Zone {
  const char* rule;
  int minutes_east;  // On the pinned date.
};
// The second moves a date forward, and the third back, with daylight saving time.
constexpr Zone kZones[] = {
    {"UTC0", 0}, {"<+1345>-13:45", 13 * 60 + 45}, {"HST10HDT,M3.2.0,M11.1.0", -9 * 60}};

// Real libraries differ by a few ULP, but `v += 0.001f * sin(x)` can absorb that for a whole test.
constexpr int kStrongUlps = 256;

constexpr std::size_t kSitesMax = 1024;
constexpr std::size_t kSiteFramesMax = 12;

struct Settings {
  std::uint32_t fresh_fill = 0;
  std::uint32_t freed_fill = 0;
  std::uint32_t stack_fill = 0;
  Order heap_order = Order::kAscending;
  std::uint64_t heap_seed = 0;
  bool reuse_at_once = false;  // No quarantine: the next allocation gets the block that was freed last.

  std::int64_t clock_offset_ns = 0;
  std::uint32_t clock_rate = 0;  // Above 1: so many times as fast.
  std::int64_t tick_ns = 0;      // Passes before each tick.

  std::uint64_t entropy_seed = 0;

  bool foreign_locale = false;  // With a decimal comma, and names sorted as in a dictionary.
  std::uint32_t time_zone = 0;  // In kZones.
  Order listing_order = Order::kAscending;
  std::uint32_t cores = 0;     // 0 means kPinnedCores.
  bool other_machine = false;  // Its name, its user, and its memory.

  std::int32_t libm_ulps = 0;  // Each result moves up or down by so much; the sign swaps the two.
  bool libm_coarse = false;    // After set-up, doubles move by a float's ULP.

  bool record_sites = false;
  const std::uint32_t* only_sites = nullptr;  // Ascending, and kept alive by the caller.
  std::size_t only_site_count = 0;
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
  kStaleWrite
};
constexpr std::size_t kSourceCount = 10;

// One call stack that reached the clock, entropy or the maths library.
struct Site {
  std::uint32_t id = 0;  // The same in every run of one build; never 0.
  Source source = Source::kClock;
  bool is_early = false;
  const char* function = nullptr;
  std::uintptr_t frames[kSiteFramesMax] = {};  // Return addresses, innermost first, then zeros.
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
  void (*enter)();
  void (*enter_aside)();
  void (*leave)();
  void (*call_hook)(void (*body)(void*), void* context);
  void (*begin_tick)(std::uint64_t tick);
  bool (*owns)(const void* block);
  const Usage& (*sum_up)();
};

constexpr std::uint32_t kControlVersion = 2;  // Raise this with every change to the types above.
constexpr const char* kControlSymbol = "sametick_shim_control";

}  // namespace sametick::harness::shim
