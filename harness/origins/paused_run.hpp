// The parent's side of a run that is paused before one tick: its memory, and trials of that tick.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "launch/launch.hpp"
#include "trace/container.hpp"

namespace sametick::harness {

// The run ended before it came to the inspection's place.
struct NeverPaused : RunError {
  NeverPaused() : RunError("a run did not reach the place where it was to pause") {}
};

// The one answer to an inspection with `after_fills`. It is empty if nothing came to the watched bytes.
[[nodiscard]] InspectAnswer use_of_fill(const Launcher& launcher, Plan plan, Inspection inspection);

// Whatever talks to the run throws a RunError if the run fails, or if the launcher's deadline has passed.
class PausedRun {
 public:
  PausedRun(Launcher launcher, Plan plan, Inspection inspection);

  [[nodiscard]] const PausedProcess& process() const { return *greeting_.paused; }
  // Its `access` is the last write to what the inspection watched.
  [[nodiscard]] const InspectAnswer& greeting() const { return greeting_; }

  // Empty unless all of it can be read.
  [[nodiscard]] std::string bytes(std::uint64_t address, std::uint64_t size);
  // Of up to 8 bytes; 0 if they cannot be read.
  [[nodiscard]] std::uint64_t number(std::uint64_t address, std::uint64_t size = 8);
  // Of as much as can be read. The run works it out, so this does not count as read.
  [[nodiscard]] std::uint64_t hash(MemoryRange range);
  // Whether so much has been read that more is refused.
  [[nodiscard]] bool is_read_out() const;
  // The live heap block that holds the address, or ends at it.
  [[nodiscard]] std::optional<MemoryRange> block_at(std::uint64_t address) const;
  // Whether a pool of the engine's has handed the address out. block_at then gives that block.
  [[nodiscard]] bool is_in_pool_block(std::uint64_t address) const;
  [[nodiscard]] const LoadedModule* module_at(std::uint64_t address) const;
  [[nodiscard]] bool is_on_stack(std::uint64_t address) const;

  // Leaves this run as it was. A trial that crashes or loops gives an empty answer.
  [[nodiscard]] InspectAnswer try_tick(TickTrial trial);
  // Makes the same run again, to learn what last wrote to these.
  [[nodiscard]] InspectAnswer last_write_to(std::vector<MemoryRange> ranges) const;
  [[nodiscard]] RuntimeAnswer ask_runtime(RuntimeOrder order);
  void require_time() const;

 private:
  InspectAnswer next_answer();
  const std::string& page(std::uint64_t address);

  Launcher launcher_;
  Plan plan_;
  ChildRun run_;
  RecordReader answers_{run_};
  InspectAnswer greeting_;
  std::map<std::uint64_t, std::uint64_t> blocks_;
  std::map<std::uint64_t, std::uint64_t> pool_blocks_;
  std::unordered_map<std::uint64_t, std::string> pages_;  // Empty where nothing is mapped.
};

}  // namespace sametick::harness
