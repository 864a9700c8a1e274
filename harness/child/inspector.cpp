#include "child/inspector.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "child/patches.hpp"
#include "child/runtime.hpp"
#include "process/forks.hpp"
#include "process/watchpoints.hpp"
#include "shim/client/link.hpp"
#include "state/hash.hpp"
#include "trace/container.hpp"
#include "trace/messages.hpp"

namespace sametick::harness {
namespace {

constexpr std::size_t kListedBlocksMax = 1 << 20;

Inspector* the_inspector;

template <class Pointer>
std::uint64_t address_of(Pointer pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

PausedProcess describe_process(const sametick_simulation& hooks, const void* root) {
  PausedProcess process{.modules = loaded_modules(),
                        .blocks = shim::live_blocks(kListedBlocksMax),
                        .root = address_of(root),
                        .hooks = {address_of(hooks.setup), address_of(hooks.tick), address_of(hooks.frame),
                                  address_of(hooks.show), address_of(hooks.save), address_of(hooks.load),
                                  address_of(hooks.loop)},
                        .forks = Forks::are_safe()};
  process.has_more_blocks = process.blocks.size() == 2 * kListedBlocksMax;
  for (const MemoryRange& mapping : writable_mappings()) {
    if (shim::has_placed(mapping.address))
      process.blocks.insert(process.blocks.end(), {mapping.address, mapping.size});
  }
  process.library_states = library_states(process.modules);
  return process;
}

std::uint64_t hash_own_memory(MemoryRange range) {
  constexpr std::uint64_t kStepBytes = 64 << 10;
  std::uint64_t hash = 0;
  for (std::uint64_t at = range.address; at < range.end(); at += kStepBytes) {
    const std::string bytes = read_own_memory({at, std::min(kStepBytes, range.end() - at)});
    if (bytes.empty()) break;
    hash = hash_bytes(bytes, hash);
  }
  return hash;
}

}  // namespace

Inspector::Inspector(const Plan& plan, ByteSource& orders, ByteSink& answers, Progress& progress)
    : plan_(plan),
      inspection_(plan.inspection.value()),
      orders_(orders),
      answers_(answers),
      progress_(progress),
      access_(progress),
      fill_(progress) {
  the_inspector = this;
  shim::keep_pool_blocks();
  if (inspection_.after_fills > 0) return;
  // One watchpoint may be needed for the jobs.
  std::vector<MemoryRange> watched = inspection_.watched;
  watched.resize(std::min<std::size_t>(watched.size(), 3));
  cannot_watch_ = start_watching(watched, WatchFor::kWrites, on_hit);
}

Inspector::~Inspector() { stop_watching(); }

bool Inspector::pauses_at(Tick tick, std::string_view system, bool is_after) const {
  return !is_trying_ && inspection_.job_batch == 0 && tick == inspection_.tick &&
         system == inspection_.system && is_after == inspection_.is_after;
}

void Inspector::begin(Tick tick, std::string_view system) {
  if (system.empty() && tick > 0) moment_.is_in_tick = true;
  if (!pauses_at(tick, system, false)) return;
  if (inspection_.after_fills == 0) return pause(false);
  cannot_watch_ = start_watching(inspection_.watched, WatchFor::kReadsAndWrites, on_hit);
  if (cannot_watch_.empty()) return;
  answer({.cannot_watch = cannot_watch_});
  std::_Exit(0);
}

void Inspector::end_phase(Tick tick, std::string_view system) {
  if (pauses_at(tick, system, true)) pause(false);
}

void Inspector::end_tick(Tick tick, std::uint64_t digest) {
  moment_.is_in_tick = false;
  if (pauses_at(tick, {}, true)) pause(false);
  if (!is_trying_) return;
  digest_ = chain(digest_, digest);
  if (tick < last_tried_tick_) return;
  stop_watching();
  answer({.digest = digest_,
          .access = access_.take(),
          .cannot_watch = cannot_watch_,
          .runtime = runtime::take_followed()});
  std::_Exit(0);
}

// No call tells us where one job ends and the next begins. But the engine reads each job's number as it does.
bool Inspector::order_jobs(std::uint32_t* order, std::uint32_t count) {
  if (inspection_.job_batch == 0) return false;
  std::iota(order, order + count, 0U);
  if (is_trying_ || progress_.tick != inspection_.tick || count < 3 ||
      ++job_batches_ != inspection_.job_batch)
    return true;
  if (inspection_.reverses_jobs) std::reverse(order, order + count - 1);
  jobs_ = count;
  paused_job_ = address_of(&order[count - 1 - std::min(inspection_.jobs_after, count - 1)]);
  cannot_watch_ = start_watching({{paused_job_, sizeof *order}}, WatchFor::kReadsAndWrites, on_hit);
  return true;
}

// The access was the game's own, so no lock of ours is held, and leaving the shim makes it safe to allocate.
void Inspector::on_hit(std::uint64_t address) {
  Inspector& self = *the_inspector;
  if (self.job_result_) {
    shim::leave();
    self.answer({.digest = hash_own_memory(*self.job_result_)});
    std::_Exit(0);
  } else if (self.is_trying_) {
    if (self.progress_.hook == Hook::kShow) return;
    char phase[Progress::kNameBytes];
    const bool is_final = self.reading_system_.empty() ||
                          self.reading_system_ == std::string_view(phase, self.progress_.copy_phase(phase));
    if (is_final || !self.access_.has_noted()) self.access_.note(self.moment_, true);
    if (is_final) stop_watching();
  } else if (address == self.paused_job_) {
    shim::leave();
    self.pause(true);
    shim::enter();
  } else if (self.inspection_.after_fills == 0) {
    self.access_.note(self.moment_, true);
  } else {
    self.await_use_of_fill();
  }
}

void Inspector::await_use_of_fill() {
  if (shim::fills_made() < inspection_.after_fills) {
    // The stack is written far too often to note where.
    if (plan_.variation.surroundings.stack_fill == 0) fill_.note(moment_, true);
    return;
  }
  access_.note(moment_, true);
  if (access_.is_in_shim()) return;
  stop_watching();
  shim::leave();
  answer({.access = access_.take(), .fill = fill_.take()});
  std::_Exit(0);
}

void Inspector::pause(bool in_handler) {
  stop_watching();
  InspectAnswer first{
      .access = access_.take(), .cannot_watch = cannot_watch_, .runtime = runtime::take_followed()};
  PausedProcess& process = first.paused.emplace(describe_process(
      simulation_named(plan_.scenario.simulation).hooks, subject_ != nullptr ? subject_->root() : nullptr));
  process.jobs = jobs_;
  access_.note(moment_, in_handler);
  process.point = access_.take().value_or(RunPoint());
  answer(first);

  const Forks forks;
  const Hook hook = progress_.hook;
  char name[Progress::kNameBytes];
  const std::string_view phase(name, progress_.copy_phase(name));
  RecordReader records(orders_);
  while (const std::optional<Record> record = records.next()) {
    InspectOrder order;
    if (record->kind != RecordKind::kInspectOrder || !parse(record->body, order)) break;
    if (order.read) answer({.bytes = read_own_memory(*order.read)});
    if (order.hash) answer({.digest = hash_own_memory(*order.hash)});
    if (order.runtime) answer({.runtime = runtime::carry_out(*order.runtime)});
    if (!order.trial) continue;
    if (!process.forks || forks.branch() == Forks::Side::kCopy) return begin_trial(*order.trial);
    // The fork shared these with us.
    progress_.tick = inspection_.tick;
    progress_.hook = hook;
    progress_.set_phase(phase);
    answer({.fork_has_ended = true});
  }
  std::_Exit(0);
}

void Inspector::begin_trial(const TickTrial& trial) {
  is_trying_ = true;
  limit_cpu_time(trial.cpu_ms);
  if (trial.shows != TickTrial::Shows::kNothing) {
    try {
      if (subject_ != nullptr) answer({.digest = 0, .changes = shown_changes(*subject_, trial)});
    } catch (const std::exception&) {
      std::_Exit(1);
    }
    std::_Exit(0);
  }
  apply_patches(trial);
  runtime::begin_trial(trial);
  last_tried_tick_ = trial.last_tick;
  reading_system_ = trial.system.substr(0, Progress::kNameBytes);
  job_result_ = trial.job_result;
  const MemoryRange next_job{paused_job_ + sizeof(std::uint32_t), sizeof(std::uint32_t)};
  cannot_watch_ =
      start_watching(job_result_ ? std::vector{next_job} : trial.watched, WatchFor::kReadsAndWrites, on_hit);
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
