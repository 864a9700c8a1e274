#include "origins/program_types.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sametick::harness {
namespace {

// The member that holds the byte, or failing that the last one before it.
const DebugType::Member* member_near(const DebugType& type, std::uint64_t offset) {
  const DebugType::Member* nearest = nullptr;
  for (const DebugType::Member& member : type.members) {
    const bool is_empty_base = member.type->kind == DebugType::Kind::kStruct && member.type->members.empty();
    if (member.offset <= offset && !is_empty_base && (nearest == nullptr || member.offset >= nearest->offset))
      nearest = &member;
  }
  return nearest;
}

// make_shared and the containers put their own words before the user's object.
Contents unwrapped(const DebugType& type) {
  constexpr std::pair<const char*, std::uint64_t> kWrappers[] = {
      {"_Sp_counted_ptr_inplace<", 16}, {"_Rb_tree_node<", 32}, {"_List_node<", 16}, {"_Hash_node<", 8}};
  for (const auto& [name, words] : kWrappers) {
    if (type.name.starts_with(name) && !type.arguments.empty() && type.arguments[0]->size > 0)
      return {type.arguments[0], std::max(words, type.arguments[0]->alignment)};
  }
  return {&type};
}

}  // namespace

Part part_at(const DebugType& type, std::uint64_t offset) {
  Part part{.type = &type};
  for (;;) {
    const std::uint64_t within = offset - part.offset;
    if (part.type->kind == DebugType::Kind::kArray && part.type->target->size > 0) {
      part.type = part.type->target;
      part.path += fmt::format("[{}]", within / part.type->size);
      part.offset += within - within % part.type->size;
      continue;
    }
    const DebugType::Member* member =
        part.type->kind == DebugType::Kind::kStruct ? member_near(*part.type, within) : nullptr;
    if (member == nullptr) return part;
    if (member->is_in_users_paths()) {
      part.path += "." + member->name;
      part.declared = member->declared;
    }
    part.offset += member->offset;
    part.type = within - member->offset < member->type->size ? member->type : nullptr;
    if (part.type == nullptr) return part;
  }
}

std::string member_name(const DebugType& type, const Part& part) {
  const std::string name =
      part.path.starts_with('.') ? type.name + "::" + part.path.substr(1) : type.name + part.path;
  return part.type != nullptr ? name : "the padding after " + name;
}

DebugTypes& ProgramTypes::of(const LoadedModule& module) {
  return modules_.try_emplace(module.path, module, deadline_).first->second;
}

std::vector<LocalVariable> ProgramTypes::locals_at(const RunPoint& point) {
  std::vector<LocalVariable> locals;
  for (std::size_t index = 0; index + 1 < std::min(point.stack.size(), point.registers.size()); ++index) {
    const auto module = modules_.find(point.stack[index].module);
    if (module == modules_.end() || point.registers[index].stack_pointer == 0) continue;
    const StackFrame frame{point.registers[index], point.registers[index + 1].stack_pointer};
    for (LocalVariable& local : module->second.locals_at(point.stack[index].offset, frame)) {
      if (local.declared.is_users()) locals.push_back(std::move(local));
    }
  }
  return locals;
}

Contents ProgramTypes::contents_of(const std::vector<CodeAddress>& stack, std::uint64_t size) {
  constexpr int kFramesMax = 3;  // Enough for an engine's own allocator. Further out, a match is mere chance.
  int frames = 0;
  for (const CodeAddress& call : stack) {
    const auto module = modules_.find(call.module);
    if (module == modules_.end()) continue;
    if (const DebugType* type = module->second.type_allocated_at(call.offset, size)) return unwrapped(*type);
    if (++frames == kFramesMax) break;
  }
  return {};
}

}  // namespace sametick::harness
