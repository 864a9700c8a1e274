#include "protocol/inspection.hpp"

#include "shim/client/surroundings.hpp"
#include "trace/codec.hpp"

namespace sametick::harness {

static void fields(Codec& codec, MemoryRange& range) {
  codec(1, range.address);
  codec(2, range.size);
}

void fields(Codec& codec, Inspection& inspection) {
  codec(1, inspection.tick);
  codec(2, inspection.watched);
  codec(3, inspection.system);
  codec(4, inspection.is_after);
  codec(5, inspection.job_batch);
  codec(6, inspection.reverses_jobs);
  codec(7, inspection.after_fills);
  codec(8, inspection.jobs_after);
  codec(70, inspection.watched_variable);
}

static void fields(Codec& codec, FrameRegisters& registers) {
  codec(1, registers.stack_pointer);
  codec(2, registers.frame_pointer);
}

static void fields(Codec& codec, RunPoint& point) {
  codec(1, point.stack);
  codec(2, point.tick);
  codec(3, point.hook);
  codec(4, point.registers);
  codec(5, point.pass);
}

static void fields(Codec& codec, MemoryPatch& patch) {
  codec(1, patch.address);
  codec(2, patch.bytes);
  codec(3, patch.mask);
  codec(4, patch.links);
}

static void fields(Codec& codec, TickTrial& trial) {
  codec(1, trial.new_blocks);
  codec(2, trial.patches);
  codec(3, trial.watched);
  codec(4, trial.system);
  codec(5, trial.cpu_ms);
  codec(6, trial.last_tick);
  codec(7, trial.shows);
  codec(8, trial.job_result);
  codec(70, trial.runtime);
}

void fields(Codec& codec, InspectOrder& order) {
  codec(1, order.read);
  codec(2, order.trial);
  codec(3, order.hash);
  codec(70, order.runtime);
}

static void fields(Codec& codec, LoadedModule& module) {
  codec(1, module.path);
  codec(2, module.build_id);
  codec(3, module.base);
  codec(4, module.extent);
  codec(5, module.writable);
  codec(6, module.thread_locals);
}

static void fields(Codec& codec, LibraryState& state) {
  codec(1, state.function);
  codec(2, state.ranges);
}

static void fields(Codec& codec, ShownChange& change) {
  codec(1, change.entity);
  codec(2, change.field);
  codec(3, change.before);
  codec(4, change.after);
}

static void fields(Codec& codec, PausedProcess& process) {
  codec(1, process.modules);
  codec(2, process.blocks);
  codec(3, process.has_more_blocks);
  codec(4, process.root);
  codec(5, process.hooks);
  codec(6, process.point);
  codec(7, process.forks);
  codec(8, process.library_states);
  codec(9, process.jobs);
}

void fields(Codec& codec, InspectAnswer& answer) {
  codec(1, answer.paused);
  codec(2, answer.bytes);
  codec(3, answer.digest, Width::kFixed);
  codec(4, answer.fork_has_ended);
  codec(5, answer.access);
  codec(6, answer.cannot_watch);
  codec(7, answer.changes);
  codec(8, answer.fill);
  codec(70, answer.runtime);
}

}  // namespace sametick::harness
