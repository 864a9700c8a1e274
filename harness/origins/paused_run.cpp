#include "origins/paused_run.hpp"

#include <algorithm>
#include <cstring>

#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr std::uint64_t kMemoryPageBytes = 4096;
constexpr std::uint64_t kPagesAtOnce = 16;
constexpr std::uint64_t kPagesMax = (256 << 20) / kMemoryPageBytes;

Plan with_inspection(Plan plan, Inspection inspection) {
  plan.work = Work::kInspect;
  plan.inspection = std::move(inspection);
  plan.expected.clear();
  plan.recording = {.restrict_to = plan.recording.restrict_to};
  return plan;
}

std::optional<InspectAnswer> answer_in(const std::optional<Record>& record) {
  InspectAnswer answer;
  if (!record || record->kind != RecordKind::kInspectAnswer || !parse(record->body, answer))
    return std::nullopt;
  return answer;
}

std::optional<MemoryRange> block_among(const std::map<std::uint64_t, std::uint64_t>& blocks,
                                       std::uint64_t address) {
  auto block = blocks.upper_bound(address);
  if (block == blocks.begin()) return std::nullopt;
  --block;
  if (address - block->first > block->second) return std::nullopt;
  return MemoryRange{block->first, block->second};
}

}  // namespace

InspectAnswer use_of_fill(const Launcher& launcher, Plan plan, Inspection inspection) {
  ChildRun run(launcher, with_inspection(std::move(plan), std::move(inspection)));
  return answer_in(RecordReader(run).next()).value_or(InspectAnswer());
}

PausedRun::PausedRun(Launcher launcher, Plan plan, Inspection inspection)
    : launcher_(std::move(launcher)),
      plan_(with_inspection(std::move(plan), std::move(inspection))),
      run_(launcher_, plan_),
      greeting_(next_answer()) {
  if (!greeting_.paused) throw NeverPaused();
  const std::vector<std::uint64_t>& blocks = process().blocks;
  std::vector<MemoryRange> ranges;
  for (std::size_t at = 0; at + 1 < blocks.size(); at += 2) ranges.push_back({blocks[at], blocks[at + 1]});
  // A block comes before those that a pool has cut from it. Among the statics there are none but a pool's.
  std::ranges::sort(ranges, {},
                    [](const MemoryRange& range) { return std::pair(range.address, ~range.size); });
  std::uint64_t outer_end = 0;
  for (const MemoryRange& range : ranges) {
    const bool is_pools = range.address < outer_end || module_at(range.address) != nullptr;
    (is_pools ? pool_blocks_ : blocks_).emplace(range.address, range.size);
    outer_end = std::max(outer_end, range.end());
  }
}

void PausedRun::require_time() const {
  if (launcher_.is_past_deadline()) throw RunError("the time is up");
}

InspectAnswer PausedRun::next_answer() {
  require_time();
  std::optional<InspectAnswer> answer = answer_in(answers_.next());
  if (!answer) throw NeverPaused();
  return std::move(*answer);
}

std::uint64_t PausedRun::hash(MemoryRange range) {
  run_.send(InspectOrder{.hash = range});
  return next_answer().digest.value_or(0);
}

bool PausedRun::is_on_stack(std::uint64_t address) const {
  constexpr std::uint64_t kStackReach = 8 << 20;
  const std::vector<FrameRegisters>& frames = process().point.registers;
  return !frames.empty() && address - frames.front().stack_pointer + kStackReach < 2 * kStackReach;
}

bool PausedRun::is_read_out() const { return pages_.size() >= kPagesMax; }

const std::string& PausedRun::page(std::uint64_t address) {
  static const std::string unread;
  if (const auto known = pages_.find(address); known != pages_.end()) return known->second;
  if (is_read_out()) return unread;
  run_.send(InspectOrder{.read = MemoryRange{address, kPagesAtOnce * kMemoryPageBytes}});
  const std::string bytes = next_answer().bytes;
  for (std::size_t at = 0; at + kMemoryPageBytes <= bytes.size(); at += kMemoryPageBytes)
    pages_.try_emplace(address + at, bytes, at, kMemoryPageBytes);
  return pages_[address];
}

std::string PausedRun::bytes(std::uint64_t address, std::uint64_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    const std::uint64_t next = address + bytes.size();
    const std::string& whole = page(next - next % kMemoryPageBytes);
    if (whole.empty()) return {};
    bytes.append(whole, next % kMemoryPageBytes, size - bytes.size());
  }
  return bytes;
}

std::uint64_t PausedRun::number(std::uint64_t address, std::uint64_t size) {
  std::uint64_t value = 0;
  const std::string read = bytes(address, std::min<std::uint64_t>(size, sizeof value));
  std::memcpy(&value, read.data(), read.size());
  return value;
}

std::optional<MemoryRange> PausedRun::block_at(std::uint64_t address) const {
  const std::optional<MemoryRange> outer = block_among(blocks_, address);
  // A pointer to where a pool's memory begins may be the pool's own, which leads to all of it.
  return is_in_pool_block(address) && (!outer || address != outer->address)
             ? block_among(pool_blocks_, address)
             : outer;
}

bool PausedRun::is_in_pool_block(std::uint64_t address) const {
  const std::optional<MemoryRange> block = block_among(pool_blocks_, address);
  return block && block->holds(address);
}

const LoadedModule* PausedRun::module_at(std::uint64_t address) const {
  const auto found = std::ranges::find_if(
      process().modules, [&](const LoadedModule& module) { return module.extent.holds(address); });
  return found == process().modules.end() ? nullptr : &*found;
}

InspectAnswer PausedRun::try_tick(TickTrial trial) {
  const InspectOrder order{.trial = std::move(trial)};
  if (process().forks) {
    run_.send(order);
    InspectAnswer result;
    for (InspectAnswer answer = next_answer(); !answer.fork_has_ended; answer = next_answer())
      result = answer;
    return result;
  }
  // A pinned run has the same addresses each time, so a new one can stand in for a fork.
  PausedRun again(launcher_, plan_, *plan_.inspection);
  again.run_.send(order);
  try {
    return again.next_answer();
  } catch (const RunError&) {
    require_time();
    return {};
  }
}

RuntimeAnswer PausedRun::ask_runtime(RuntimeOrder order) {
  run_.send(InspectOrder{.runtime = std::move(order)});
  return next_answer().runtime;
}

InspectAnswer PausedRun::last_write_to(std::vector<MemoryRange> ranges) const {
  Inspection inspection = plan_.inspection.value();
  inspection.watched = std::move(ranges);
  return PausedRun(launcher_, plan_, std::move(inspection)).greeting();
}

}  // namespace sametick::harness
