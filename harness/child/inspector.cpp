#include "child/inspector.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>

#include "process/forks.hpp"
#include "process/modules.hpp"
#include "process/watchpoints.hpp"
#include "shim/client/link.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kListedBlocksMax = 1 << 20;

// The access that a watchpoint caught. A signal handler fills this in, so it allocates nothing.
struct CaughtAccess {
  struct Frame {
    std::string_view module;
    std::string_view build_id;
    std::uint64_t offset = 0;
  };
  const Progress* progress = nullptr;
  std::string program;
  std::string system;
  Frame frames[kStackFramesMax];
  std::size_t depth = 0;
  Tick tick = 0;
  Hook hook = Hook::kNone;
};
CaughtAccess* caught;

void catch_access() {
  caught->depth = 0;
  caught->tick = caught->progress->tick;
  caught->hook = caught->progress->hook;
  walk_own_stack(caught->program, true,
                 [](std::string_view module, std::string_view build_id, std::uint64_t offset) {
                   // The CPU stops after the instruction that made the access.
                   const std::uint64_t back = caught->depth == 0 ? 1 : 0;
                   caught->frames[caught->depth++] = {module, build_id, offset - back};
                 });
}

void catch_first_access() {
  if (caught->progress->hook == Hook::kShow) return;
  char phase[Progress::kNameBytes];
  const bool is_final = caught->system.empty() ||
                        caught->system == std::string_view(phase, caught->progress->copy_phase(phase));
  if (is_final || caught->depth == 0) catch_access();
  if (is_final) stop_watching();
}

std::optional<MemoryAccess> take_caught_access() {
  stop_watching();
  if (caught->depth == 0) return std::nullopt;
  MemoryAccess access{.tick = caught->tick, .hook = caught->hook};
  for (const CaughtAccess::Frame& frame : std::span(caught->frames, std::exchange(caught->depth, 0)))
    access.stack.push_back({std::string(frame.module), std::string(frame.build_id), frame.offset});
  return access;
}

template <class Pointer>
std::uint64_t address_of(Pointer pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

PausedProcess describe_process(const sametick_simulation& hooks, const void* root) {
  PausedProcess process{.modules = loaded_modules(),
                        .blocks = shim::live_blocks(kListedBlocksMax),
                        .root = address_of(root),
                        .hooks = {address_of(hooks.setup), address_of(hooks.tick), address_of(hooks.frame),
                                  address_of(hooks.show), address_of(hooks.save), address_of(hooks.load)},
                        .forks = Forks::are_safe()};
  process.has_more_blocks = process.blocks.size() == 2 * kListedBlocksMax;
  process.stack = address_of(&process);
  return process;
}

void apply_patch(MemoryPatch patch, char* place, const std::vector<char*>& new_blocks) {
  for (std::size_t at = 0; at + 1 < patch.links.size(); at += 2) {
    char* word = &patch.bytes.at(patch.links[at] + 7) - 7;
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, word, sizeof pointer);
    pointer += address_of(new_blocks.at(patch.links[at + 1]));
    std::memcpy(word, &pointer, sizeof pointer);
  }
  patch.mask.resize(patch.bytes.size(), '\xFF');
  for (std::size_t at = 0; at < patch.bytes.size(); ++at)
    place[at] = static_cast<char>((place[at] & ~patch.mask[at]) | (patch.bytes[at] & patch.mask[at]));
}

void apply_patches(const TickTrial& trial) {
  std::vector<char*> blocks;
  blocks.reserve(trial.new_blocks.size());
  for (const MemoryPatch& block : trial.new_blocks) {
    const std::align_val_t alignment{std::size_t{1} << std::countr_zero(block.address | 256)};
    blocks.push_back(static_cast<char*>(::operator new(block.bytes.size(), alignment)));
  }
  for (std::size_t index = 0; index < blocks.size(); ++index)
    apply_patch(trial.new_blocks[index], blocks[index], blocks);
  for (const MemoryPatch& patch : trial.patches) {
    apply_patch(patch, reinterpret_cast<char*>(static_cast<std::uintptr_t>(patch.address)), blocks);
  }
}

}  // namespace

Inspector::Inspector(const Inspection& inspection, ByteSource& orders, ByteSink& answers, Progress& progress)
    : inspection_(inspection), orders_(orders), answers_(answers), progress_(progress) {
  caught = new CaughtAccess{.progress = &progress, .program = program_module_path()};
  cannot_watch_ = start_watching(inspection.watched, WatchFor::kWrites, catch_access);
}

void Inspector::reach(Tick tick, std::string_view system, const sametick_simulation& hooks,
                      const void* root) {
  if (tick != inspection_.tick || system != inspection_.system || is_trying_) return;
  InspectAnswer first{.access = take_caught_access(), .cannot_watch = cannot_watch_};
  const bool can_fork = first.paused.emplace(describe_process(hooks, root)).forks;
  answer(first);

  const Forks forks;
  const Hook hook = progress_.hook;
  RecordReader records(orders_);
  while (const std::optional<Record> record = records.next()) {
    InspectOrder order;
    if (record->kind != RecordKind::kInspectOrder || !parse(record->body, order)) break;
    if (!order.trial) {
      answer({.bytes = read_own_memory(order.read.value_or(MemoryRange()))});
      continue;
    }
    if (!can_fork || forks.branch() == Forks::Side::kCopy) return begin_trial(*order.trial);
    // The fork shared these with us.
    progress_.hook = hook;
    progress_.set_phase(system);
    answer({.fork_has_ended = true});
  }
  std::_Exit(0);
}

void Inspector::begin_trial(const TickTrial& trial) {
  is_trying_ = true;
  limit_cpu_time(trial.cpu_ms);
  apply_patches(trial);
  caught->system = trial.system.substr(0, Progress::kNameBytes);
  cannot_watch_ = start_watching(trial.watched, WatchFor::kReadsAndWrites, catch_first_access);
}

void Inspector::after_tick(bool agreed) {
  if (!is_trying_) return;
  answer({.agreed = agreed, .access = take_caught_access(), .cannot_watch = cannot_watch_});
  std::_Exit(0);
}

void Inspector::end_if_trying() const {
  if (is_trying_) std::_Exit(1);
}

void Inspector::answer(const InspectAnswer& answer) {
  StringSink record;
  write_record(record, RecordKind::kInspectAnswer, serialize(answer));
  answers_.write(record.bytes);
}

}  // namespace sametick::harness
