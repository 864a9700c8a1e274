// What the shim shows the simulation. The defaults are the pinned baseline.
//
// A new setting is a member of Settings and a row of for_each_setting, and then the hook that acts on it.
// That row carries it into plans, traces and the environment of a new process. (client/surroundings.proto
// specifies the same numbers.) Traces store orders, fills and zones as numbers, so add new ones only at the
// end.
#pragma once

#include <cstdint>
#include <iterator>

namespace sametick::harness::shim {

enum class Order : std::uint32_t { kAscending, kDescending, kScrambled };

// A fill is 0 for the baseline's (zeros; freed memory keeps its contents), fill_of(byte), or kVaryingFill:
// large positive numbers, which differ from block to block.
constexpr std::uint32_t fill_of(std::uint8_t byte) { return 0x100U | byte; }
constexpr std::uint32_t kVaryingFill = 0x27D;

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

struct Settings {
  std::uint32_t fresh_fill = 0;  // Of new heap blocks.
  std::uint32_t freed_fill = 0;
  std::uint32_t stack_fill = 0;
  std::uint32_t heap_order = 0;  // An Order.
  std::uint64_t heap_seed = 0;
  bool reuse_at_once = false;  // No quarantine: the next allocation gets the block that was freed last.

  std::uint64_t clock_offset_ns =
      0;                         // Added to the date. In a process's start settings it may wrap below zero.
  std::uint32_t clock_rate = 0;  // Above 1: so many times as fast.
  std::uint64_t tick_ns = 0;     // Passes before each tick.
  bool still_clock = false;      // Nothing that depends on the timing of threads moves it; see clock.cpp.

  std::uint64_t entropy_seed = 0;

  bool foreign_locale = false;      // With a decimal comma, and names sorted as in a dictionary.
  std::uint32_t time_zone = 0;      // In kZones.
  std::uint32_t listing_order = 0;  // An Order.
  std::uint32_t cores = 0;          // 0 means kPinnedCores.
  bool other_machine = false;       // Its name, its user, and its memory.

  std::int32_t libm_ulps = 0;  // Each result moves up or down by so much; the sign swaps the two.
  bool libm_coarse = false;    // After set-up, doubles move by a float's ULP.

  // Memory that the run does not vary is left as it comes: the stack is not cleared, and the heap is the C
  // library's. That is much quicker, and all the same to a simulation that has no fault of memory or
  // addresses.
  bool is_hasty = false;

  bool operator==(const Settings&) const = default;
};

// Calls visit(number in the Surroundings message, name, member, largest value that the shim can act on). A
// signed setting has the same limit below zero.
template <class Visit>
void for_each_setting(Settings& all, Visit visit) {
  constexpr auto kLastOrder = static_cast<std::uint32_t>(Order::kScrambled);
  constexpr std::uint64_t kMinuteNs = kNsPerSecond * 60;
  constexpr std::uint64_t kCenturyNs = kMinuteNs * 60 * 24 * 365 * 100;
  visit(2, "fresh_fill", all.fresh_fill, UINT32_MAX);
  visit(3, "freed_fill", all.freed_fill, UINT32_MAX);
  visit(4, "stack_fill", all.stack_fill, UINT32_MAX);
  visit(5, "heap_order", all.heap_order, kLastOrder);
  visit(6, "heap_seed", all.heap_seed, UINT64_MAX);
  visit(7, "reuse_at_once", all.reuse_at_once, true);
  visit(8, "clock_offset_ns", all.clock_offset_ns, kCenturyNs);
  visit(9, "clock_rate", all.clock_rate, 1'000'000);
  visit(10, "tick_ns", all.tick_ns, kMinuteNs);
  visit(11, "entropy_seed", all.entropy_seed, UINT64_MAX);
  visit(12, "foreign_locale", all.foreign_locale, true);
  visit(13, "time_zone", all.time_zone, std::size(kZones) - 1);
  visit(14, "listing_order", all.listing_order, kLastOrder);
  visit(15, "cores", all.cores, 256);
  visit(16, "libm_ulps", all.libm_ulps, 65536);
  visit(20, "libm_coarse", all.libm_coarse, true);
  visit(21, "other_machine", all.other_machine, true);
  visit(25, "is_hasty", all.is_hasty, true);
  visit(50, "still_clock", all.still_clock, true);
}

// What the shim is given as a process starts, as "name=number,name=number" in kSettingsVariable. It holds
// from the first instruction. A child of the harness replaces the Settings with its plan's, just before
// set-up.
struct StartSettings : Settings {
  // What is allocated before sametick_main does not move later blocks. An interpreter's start-up allocates
  // according to its surroundings, such as the names of the files in the working folder.
  bool parts_early_heap = false;
  bool moves_heap = false;  // The heap lies below the statics instead of above them.
  bool fills_stack_guard =
      false;  // The stack protector's value, which functions leave behind, is kEarlyFill.
};

// Calls visit(name, member).
template <class Visit>
void for_each_start_setting(StartSettings& all, Visit visit) {
  for_each_setting(all, [&](int, const char* name, auto& value, auto) { visit(name, value); });
  visit("parts_early_heap", all.parts_early_heap);
  visit("moves_heap", all.moves_heap);
  visit("fills_stack_guard", all.fills_stack_guard);
}

}  // namespace sametick::harness::shim
