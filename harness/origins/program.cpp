#include "origins/program.hpp"

#include <fmt/format.h>

#include "symbols/places.hpp"

namespace sametick::harness {

PausedProgram::PausedProgram(PausedRun& good, PausedRun& bad, std::chrono::steady_clock::time_point deadline)
    : good_(good), bad_(bad) {
  for (const LoadedModule& module : good.process().modules) {
    if (!is_users_module(module.path)) continue;
    const DebugTypes& types = modules_.emplace_back(module, deadline).types;
    const std::string name = module.path.substr(module.path.rfind('/') + 1);
    if (!types.has_debug_information())
      unread_.push_back(name + " has no debug information; build it with -g");
    if (types.was_cut_short())
      unread_.push_back("part of the debug information of " + name + ", for want of time");
  }
}

const DebugType* PausedProgram::class_of_vtable(std::uint64_t address) {
  for (Module& module : modules_) {
    if (module.loaded.extent.holds(address))
      return module.types.class_of_vtable(address - module.loaded.base);
  }
  return nullptr;
}

// Set-up returns a void*. Its type is that of a vtable, or the one that the hooks cast it to.
void PausedProgram::add_setup_root(Walk& walk) {
  Spot root{.good = good_.process().root, .bad = bad_.process().root, .path = "(*self)", .member = "self"};
  if (root.good == 0 || root.bad == 0 || good_.module_at(root.good) != nullptr) return;
  const std::optional<MemoryRange> block = good_.block_at(root.good);
  const std::optional<MemoryRange> other = bad_.block_at(root.bad);
  if (!block || !other || block->end() - root.good != other->end() - root.bad) {
    unread_.emplace_back("the object that set-up returned, which is neither a static nor from malloc or new");
    return;
  }
  const std::uint64_t size = block->end() - root.good;
  TypedPointer pointer{"this", class_of_vtable(good_.number(root.good))};
  for (Module& module : modules_) {
    std::vector<std::uint64_t> hooks;
    for (const std::uint64_t hook : good_.process().hooks) {
      if (module.loaded.extent.holds(hook)) hooks.push_back(hook - module.loaded.base);
    }
    if (pointer.target == nullptr && !hooks.empty()) pointer = module.types.pointer_in(hooks, size);
  }
  if (pointer.target == nullptr) return walk.add_root(root, nullptr, size);
  // engine.hpp wraps the user's class.
  if (const auto& members = pointer.target->members;
      pointer.target->name == "Instance" && members.size() == 2 && members[1].name == "engine") {
    root.good += members[1].offset;
    root.bad += members[1].offset;
    pointer = {"this", members[1].type};
  }
  root.path = pointer.name == "this" ? pointer.target->name : pointer.name;
  root.joint = pointer.name == "this" ? "::" : "->";
  walk.add_root(root, pointer.target, pointer.target->size);
}

std::vector<Difference> PausedProgram::differences(Counterparts& counterparts) {
  Walk walk(good_, bad_, counterparts, [this](std::uint64_t address) { return class_of_vtable(address); });
  add_setup_root(walk);
  for (const Module& module : modules_) {
    for (const GlobalVariable& global : module.types.globals()) {
      const std::uint64_t address = module.loaded.base + global.offset;
      const std::optional<std::uint64_t> other = counterparts.of(address);
      if (!other) continue;
      walk.add_root(
          {address, *other, global.name, fmt::format("{}@{:x}", global.name, address), global.declared},
          global.type, global.size);
    }
  }
  std::vector<Difference> found = walk.finish();
  unread_.insert(unread_.end(), walk.unread().begin(), walk.unread().end());
  if (good_.is_read_out() || bad_.is_read_out()) unread_.emplace_back("memory beyond the first 256 MiB");
  if (good_.process().has_more_blocks) unread_.emplace_back("heap blocks beyond the first million");
  return found;
}

}  // namespace sametick::harness
