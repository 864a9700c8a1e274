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
}

static void fields(Codec& codec, MemoryAccess& access) {
  codec(1, access.stack);
  codec(2, access.tick);
  codec(3, access.hook);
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
}

void fields(Codec& codec, InspectOrder& order) {
  codec(1, order.read);
  codec(2, order.trial);
}

static void fields(Codec& codec, LoadedModule& module) {
  codec(1, module.path);
  codec(2, module.build_id);
  codec(3, module.base);
  codec(4, module.extent);
  codec(5, module.writable);
}

static void fields(Codec& codec, PausedProcess& process) {
  codec(1, process.modules);
  codec(2, process.blocks);
  codec(3, process.has_more_blocks);
  codec(4, process.root);
  codec(5, process.hooks);
  codec(6, process.stack);
  codec(7, process.forks);
}

void fields(Codec& codec, InspectAnswer& answer) {
  codec(1, answer.paused);
  codec(2, answer.bytes);
  codec(3, answer.agreed);
  codec(4, answer.fork_has_ended);
  codec(5, answer.access);
  codec(6, answer.cannot_watch);
}

}  // namespace sametick::harness
