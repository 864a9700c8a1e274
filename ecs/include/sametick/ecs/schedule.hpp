#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sametick {

// The built-in groups, in the order in which a frame runs them. FixedStep, Paused and VariableRate are at the
// start of Simulation. A tick runs FixedStep, or Paused while the world is paused. All the others run per
// frame.
inline constexpr std::string_view Initialization = "Initialization";
inline constexpr std::string_view Simulation = "Simulation";
inline constexpr std::string_view FixedStep = "FixedStep";
inline constexpr std::string_view Paused = "Paused";
inline constexpr std::string_view VariableRate = "VariableRate";
inline constexpr std::string_view Presentation = "Presentation";

enum class Lint : std::uint8_t {
  Ambiguous,          // Two systems conflict, and nothing orders them. Waiving it also waives LateRead.
  LateRead,           // The same, where the reader happens to run first.
  FrameWritesSynced,  // A per-frame system writes synced state.
  TickReadsFrame,     // A system in a tick depends on per-frame state.
  SingletonWriters,   // Two systems write one singleton, outside a chained group.
  DroppedEdge,        // A constraint was dropped to break a cycle.
  ParallelWriters,    // A parallel system can write other entities, a service or a grid.
};

struct LintFinding {
  Lint kind;
  std::vector<std::string> systems;
  std::string component;
  std::string message;
  std::string fix;
};

struct ScheduleEntry {
  std::string name;
  std::string parent;  // Empty at the top.
  bool group = false;
  bool per_frame = false;
  bool presentation = false;
  bool exclusive = false;       // It may touch anything.
  bool reads_world = false;     // It may read anything.
  bool plays_at_begin = false;  // A group that plays commands.
  bool plays_at_end = false;
  std::string rate;
  std::uint32_t batch = 0;  // Siblings with the same number may run side by side.
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  std::vector<std::string> after;  // The siblings that it must follow, less those that the others imply.
};

struct Schedule {
  std::vector<ScheduleEntry> entries;  // In running order, each group before its members.
  std::vector<LintFinding> findings;
};

}  // namespace sametick
