#include "origins/program.hpp"

#include <fmt/format.h>

#include "symbols/places.hpp"

namespace sametick::harness {
namespace {

class Roots {
 public:
  Roots(ProgramTypes& types, PausedRun& good, PausedRun& bad, std::vector<std::string>& unread)
      : types_(types), good_(good), bad_(bad) {
    for (const LoadedModule& module : good.process().modules) {
      if (!is_users_module(module.path)) continue;
      modules_.push_back(&module);
      const std::string name = module.path.substr(module.path.rfind('/') + 1);
      if (!types.of(module).has_debug_information())
        unread.push_back("the types in " + name + ", which has no debug information; build it with -g");
      if (types.of(module).was_cut_short())
        unread.push_back("part of the debug information of " + name + ", for want of time");
    }
  }

  const DebugType* class_of_vtable(std::uint64_t address) {
    for (const LoadedModule* module : modules_) {
      if (module->extent.holds(address)) return types_.of(*module).class_of_vtable(address - module->base);
    }
    return nullptr;
  }

  // Set-up returns a void*. Its type is that of a vtable, or the one that the hooks cast it to. If it lies in
  // a static or on the stack, it is found there.
  void add_setup_root(Walk& walk) {
    Spot root{.good = good_.process().root, .bad = bad_.process().root, .path = "(*self)", .member = "self"};
    const std::optional<MemoryRange> block = good_.block_at(root.good);
    const std::optional<MemoryRange> other = bad_.block_at(root.bad);
    if (!block || !other) return;
    const std::uint64_t size = std::min(block->end() - root.good, other->end() - root.bad);
    TypedPointer pointer = type_of_root(size);
    if (pointer.target == nullptr) return walk.add_root(root, nullptr, size);
    if (pointer.target->size < size) walk.add_rest(root, size);
    // engine.hpp wraps the user's class.
    for (const DebugType::Member& member : pointer.target->members) {
      if (member.name != "engine" || member.declared.is_users()) continue;
      root.good += member.offset;
      root.bad += member.offset;
      pointer = {"this", member.type};
      break;
    }
    root.path = pointer.name == "this" ? pointer.target->name : pointer.name;
    root.joint = pointer.name == "this" ? "::" : "->";
    walk.add_root(root, pointer.target, pointer.target->size);
  }

  void add_globals(Walk& walk) {
    for (const LoadedModule* module : modules_) {
      const auto& others = bad_.process().modules;
      const auto other = std::ranges::find(others, module->path, &LoadedModule::path);
      if (other == others.end()) continue;
      for (const GlobalVariable& global : types_.of(*module).globals()) {
        if (global.is_thread_local && (module->thread_locals == 0 || other->thread_locals == 0)) continue;
        const auto start = global.is_thread_local ? &LoadedModule::thread_locals : &LoadedModule::base;
        const std::uint64_t address = module->*start + global.offset;
        walk.add_root({address, (*other).*start + global.offset, global.name,
                       fmt::format("{}@{:x}", global.name, address), global.declared},
                      global.type, global.size);
      }
    }
  }

  // The two stacks may hold other calls, so variables are paired by where they are declared.
  void add_locals(Walk& walk) {
    std::vector<LocalVariable> others = types_.locals_at(bad_.process().point);
    for (const LocalVariable& local : types_.locals_at(good_.process().point)) {
      const auto other = std::ranges::find_if(others, [&](const LocalVariable& each) {
        return each.name == local.name && each.type == local.type &&
               each.declared.line == local.declared.line;
      });
      if (other == others.end()) continue;
      walk.add_root({local.address, other->address, local.name,
                     fmt::format("{}@{}", local.name, local.declared.line), local.declared},
                    local.type, local.type->size);
      others.erase(other);
    }
  }

 private:
  TypedPointer type_of_root(std::uint64_t size) {
    TypedPointer pointer{"this", class_of_vtable(good_.number(good_.process().root))};
    for (const LoadedModule* module : modules_) {
      std::vector<std::uint64_t> hooks;
      for (const std::uint64_t hook : good_.process().hooks) {
        if (module->extent.holds(hook)) hooks.push_back(hook - module->base);
      }
      if (pointer.target == nullptr && !hooks.empty()) pointer = types_.of(*module).pointer_in(hooks, size);
    }
    return pointer;
  }

  ProgramTypes& types_;
  PausedRun& good_;
  PausedRun& bad_;
  std::vector<const LoadedModule*> modules_;
};

}  // namespace

Walked walk_program(ProgramTypes& types, PausedRun& good, PausedRun& bad, Counterparts& counterparts,
                    std::vector<std::string>& unread) {
  Roots roots(types, good, bad, unread);
  Walk walk(good, bad, counterparts, [&](std::uint64_t address) { return roots.class_of_vtable(address); });
  roots.add_setup_root(walk);
  roots.add_globals(walk);
  roots.add_locals(walk);
  for (const LibraryState& state : good.process().library_states) walk.add_library_state(state);
  Walked walked = walk.finish();
  unread.insert(unread.end(), walk.unread().begin(), walk.unread().end());
  if (good.is_read_out() || bad.is_read_out())
    unread.emplace_back("memory beyond the first 256 MiB that differ");
  if (good.process().has_more_blocks) unread.emplace_back("heap blocks beyond the first million");
  return walked;
}

}  // namespace sametick::harness
