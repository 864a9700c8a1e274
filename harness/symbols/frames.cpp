#include "symbols/frames.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <algorithm>

#include "symbols/scopes.hpp"

namespace sametick::harness {
namespace {

bool is_variable(Dwarf_Die entry) {
  return dwarf_tag(&entry) == DW_TAG_variable || dwarf_tag(&entry) == DW_TAG_formal_parameter;
}

// Null unless the location is a single step.
const Dwarf_Op* location_step(Dwarf_Die entry, unsigned name, Dwarf_Addr address) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  const bool is_known = dwarf_attr(&entry, name, &attribute) != nullptr &&
                        dwarf_getlocation_addr(&attribute, address, &steps, &count, 1) == 1;
  return is_known && count == 1 ? steps : nullptr;
}

// On x86-64, register 6 is the frame pointer and 7 the stack pointer.
std::optional<std::uint64_t> place_in_frame(Dwarf_Die variable, Dwarf_Die function, Dwarf_Addr address,
                                            const StackFrame& frame) {
  const Dwarf_Op* step = location_step(variable, DW_AT_location, address);
  if (step == nullptr) return std::nullopt;
  if (step->atom == DW_OP_breg6) return frame.registers.frame_pointer + step->number;
  if (step->atom == DW_OP_breg7) return frame.registers.stack_pointer + step->number;
  const Dwarf_Op* base =
      step->atom == DW_OP_fbreg ? location_step(function, DW_AT_frame_base, address) : nullptr;
  if (base == nullptr) return std::nullopt;
  if (base->atom == DW_OP_call_frame_cfa) return frame.end + step->number;
  if (base->atom == DW_OP_reg6) return frame.registers.frame_pointer + step->number;
  if (base->atom == DW_OP_reg7) return frame.registers.stack_pointer + step->number;
  return std::nullopt;
}

const DebugType* pointed_at(const DebugType* type) {
  if (type->kind != DebugType::Kind::kPointer) return nullptr;
  while (type->kind == DebugType::Kind::kPointer) type = type->target;
  return type->kind == DebugType::Kind::kStruct ? type : nullptr;
}

void add_pointed_at(TypeReader& types, Dwarf_Die scope, std::vector<const DebugType*>& found, int depth = 0) {
  constexpr int kDepthMax = 20;
  if (depth == 0) found.push_back(pointed_at(types.type_of(scope)));
  for (Dwarf_Die child : children_of(scope)) {
    const int tag = dwarf_tag(&child);
    if (is_variable(child)) found.push_back(pointed_at(types.type_of(child)));
    if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && depth < kDepthMax)
      add_pointed_at(types, child, found, depth + 1);
  }
}

// The element of the standard allocator that this call is a member of; or null.
const DebugType* allocators_element(TypeReader& types, Dwarf_Die call) {
  for (const Dwarf_Die& child : children_of(call)) {
    const DebugType* owner = is_variable(child) ? pointed_at(types.type_of(child)) : nullptr;
    if (owner == nullptr || owner->arguments.empty()) continue;
    for (const char* name : {"__new_allocator<", "new_allocator<", "allocator<"}) {
      if (owner->name.starts_with(name)) return owner->arguments[0];
    }
  }
  return nullptr;
}

}  // namespace

std::vector<LocalVariable> locals_of(TypeReader& types, Dwarf_Die function, Dwarf_Addr address,
                                     const StackFrame& frame) {
  std::vector<LocalVariable> locals;
  for (const Dwarf_Die& scope : scopes_at(function, address)) {
    for (const Dwarf_Die& child : children_of(scope)) {
      const char* name = is_variable(child) ? entry_text(child, DW_AT_name) : nullptr;
      const auto place = name != nullptr ? place_in_frame(child, function, address, frame) : std::nullopt;
      if (place && types.type_of(child)->size > 0)
        locals.push_back({name, *place, types.type_of(child), declaration_of(child)});
    }
  }
  return locals;
}

const DebugType* type_allocated_in(TypeReader& types, Dwarf_Die function, Dwarf_Addr address,
                                   std::uint64_t size) {
  std::vector<Dwarf_Die> scopes = scopes_at(function, address);
  std::ranges::reverse(scopes);
  for (const Dwarf_Die& scope : scopes) {
    const DebugType* element = allocators_element(types, scope);
    if (element != nullptr && element->size > 0 && size % element->size == 0) return element;
  }
  for (const Dwarf_Die& scope : scopes) {
    std::vector<const DebugType*> found;
    add_pointed_at(types, scope, found);
    std::erase_if(found, [&](const DebugType* type) { return type == nullptr || type->size != size; });
    if (found.empty()) continue;
    const auto is_like_first = [&](const DebugType* type) { return type->name == found.front()->name; };
    return std::ranges::all_of(found, is_like_first) ? found.front() : nullptr;
  }
  return nullptr;
}

}  // namespace sametick::harness

#endif
