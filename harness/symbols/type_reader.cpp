#include "symbols/type_reader.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <algorithm>
#include <bit>

namespace sametick::harness {
namespace {

std::optional<Dwarf_Die> entry_at(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, name, &attribute), &target) == nullptr)
    return std::nullopt;
  return target;
}

bool is_only_declared(Dwarf_Die entry) { return dwarf_hasattr(&entry, DW_AT_declaration) != 0; }

// The last typedef on the way to the type itself; or null.
const char* nearest_alias(Dwarf_Die entry) {
  constexpr int kStepsMax = 64;  // Against damaged files.
  const char* alias = nullptr;
  for (int step = 0; step < kStepsMax; ++step) {
    const int tag = dwarf_tag(&entry);
    const std::optional<Dwarf_Die> next = entry_at(entry, DW_AT_type);
    if (!next || (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type)) break;
    if (tag == DW_TAG_typedef) alias = entry_text(entry, DW_AT_name);
    entry = *next;
  }
  return alias;
}

// DWARF 4 counts a bit-field's place from the top of its storage, and DWARF 5 from the start of the struct.
std::uint64_t first_bit_of(Dwarf_Die entry, const DebugType::Member& member) {
  if (const auto from_start = entry_number(entry, DW_AT_data_bit_offset)) return *from_start;
  const std::uint64_t storage = entry_number(entry, DW_AT_byte_size).value_or(member.type->size);
  return (member.offset + storage) * 8 - entry_number(entry, DW_AT_bit_offset).value_or(0) - member.bits;
}

}  // namespace

std::vector<Dwarf_Die> children_of(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

std::optional<Dwarf_Word> entry_number(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number) != 0) return std::nullopt;
  return number;
}

const char* entry_text(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute found;
  return dwarf_formstring(dwarf_attr_integrate(&entry, attribute, &found));
}

// libdw's own function takes file 0 for none, but that is Clang's number for the main file.
Declaration declaration_of(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, DW_AT_decl_file, &attribute), &index) != 0 ||
      dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) == nullptr ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
    return {};
  return {entry_text(unit, DW_AT_comp_dir), dwarf_filesrc(files, index, nullptr, nullptr),
          static_cast<std::uint32_t>(entry_number(entry, DW_AT_decl_line).value_or(0))};
}

void TypeReader::add_definition(Dwarf_Die entry) {
  const char* name = is_only_declared(entry) ? nullptr : entry_text(entry, DW_AT_name);
  if (name == nullptr) return;
  std::optional<Dwarf_Die>& known = definitions_.try_emplace(name, entry).first->second;
  for (const unsigned attribute : {DW_AT_byte_size, DW_AT_decl_line}) {
    if (known && entry_number(*known, attribute) != entry_number(entry, attribute)) known.reset();
  }
}

const DebugType* TypeReader::type_of(Dwarf_Die variable) {
  return with_all_it_refers_to(read_type_of(variable));
}

const DebugType* TypeReader::named(std::string_view name) {
  const auto found = definitions_.find(name);
  return found != definitions_.end() && found->second ? with_all_it_refers_to(read(*found->second)) : nullptr;
}

const DebugType* TypeReader::with_all_it_refers_to(const DebugType* type) {
  while (!postponed_.empty()) {
    const auto [slot, owner] = postponed_.back();
    postponed_.pop_back();
    *slot = read_type_of(owner);
  }
  return type;
}

const DebugType* TypeReader::read_type_of(Dwarf_Die owner) {
  std::optional<Dwarf_Die> entry = entry_at(owner, DW_AT_type);
  const char* alias = entry ? nearest_alias(*entry) : nullptr;
  if (!entry || dwarf_peel_type(&*entry, &*entry) != 0) return &void_;
  if (alias != nullptr) aliases_.try_emplace(entry->addr, alias);
  if (const auto in_type_unit = entry_at(*entry, DW_AT_signature)) return read(*in_type_unit);
  const char* name = is_only_declared(*entry) ? entry_text(*entry, DW_AT_name) : nullptr;
  const auto found = name != nullptr ? definitions_.find(name) : definitions_.end();
  return read(found != definitions_.end() ? found->second.value_or(*entry) : *entry);
}

const DebugType* TypeReader::read(Dwarf_Die entry) {
  if (const auto known = by_entry_.find(entry.addr); known != by_entry_.end()) return known->second;
  DebugType& type = types_.emplace_back();
  by_entry_[entry.addr] = &type;
  if (const auto alias = aliases_.find(entry.addr); alias != aliases_.end()) type.name = alias->second;
  if (const char* name = entry_text(entry, DW_AT_name)) type.name = name;
  type.size = entry_number(entry, DW_AT_byte_size).value_or(0);
  switch (dwarf_tag(&entry)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
      read_number(entry, type);
      break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      type.kind = DebugType::Kind::kPointer;
      type.size = type.alignment = sizeof(std::uint64_t);
      postponed_.emplace_back(&type.target, entry);
      break;
    case DW_TAG_array_type:
      read_array(entry, type);
      break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
      read_struct(entry, type);
      break;
    case DW_TAG_union_type:
      read_struct(entry, type);
      type.kind = DebugType::Kind::kBytes;
      break;
    default:
      break;
  }
  type.alignment = std::max<std::uint64_t>(type.alignment, entry_number(entry, DW_AT_alignment).value_or(1));
  return &type;
}

void TypeReader::read_number(Dwarf_Die entry, DebugType& type) {
  type.is_plain = true;
  type.alignment = std::max<std::uint64_t>(type.size, 1);
  if (type.size > sizeof(std::uint64_t) || !std::has_single_bit(type.size)) return;
  const Dwarf_Word encoding = entry_number(entry, DW_AT_encoding).value_or(0);
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ||
                         read_type_of(entry)->kind == DebugType::Kind::kSigned;
  type.kind = encoding == DW_ATE_boolean                   ? DebugType::Kind::kBool
              : encoding == DW_ATE_float && type.size >= 4 ? DebugType::Kind::kFloat
              : is_signed                                  ? DebugType::Kind::kSigned
                                                           : DebugType::Kind::kUnsigned;
  for (const Dwarf_Die& child : children_of(entry)) {
    const char* name = entry_text(child, DW_AT_name);
    const auto value = entry_number(child, DW_AT_const_value);
    if (name != nullptr && value) type.enumerators.try_emplace(*value, name);
  }
}

// One entry has all the dimensions, outermost first.
void TypeReader::read_array(Dwarf_Die entry, DebugType& type) {
  const DebugType* element = read_type_of(entry);
  const std::vector<Dwarf_Die> dimensions = children_of(entry);
  for (std::size_t index = dimensions.size(); index-- > 0;) {
    const auto last = entry_number(dimensions[index], DW_AT_upper_bound);
    const std::uint64_t count = entry_number(dimensions[index], DW_AT_count).value_or(last ? *last + 1 : 0);
    DebugType& array = index == 0 ? type : types_.emplace_back();
    array = {.kind = DebugType::Kind::kArray,
             .size = count * element->size,
             .alignment = element->alignment,
             .is_plain = element->is_plain,
             .target = element};
    element = &array;
  }
}

void TypeReader::read_struct(Dwarf_Die entry, DebugType& type) {
  if (is_only_declared(entry)) {
    // Clang leaves std::string to the debug information of the C++ library, which few have installed.
    if (!type.name.starts_with("basic_string<char,")) return;
    type.size = 32;
    type.alignment = 8;
    return;
  }
  bool is_plain = true;
  std::vector<Dwarf_Die> arguments;
  for (Dwarf_Die child : children_of(entry)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_template_type_parameter) arguments.push_back(child);
    // A virtual base has no fixed offset.
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_only_declared(child) ||
        dwarf_hasattr(&child, DW_AT_virtuality) != 0)
      continue;
    const char* name = entry_text(child, DW_AT_name);
    DebugType::Member member{
        .name = name != nullptr ? name : "",
        .offset = entry_number(child, DW_AT_data_member_location).value_or(0),
        .bits = static_cast<std::uint32_t>(entry_number(child, DW_AT_bit_size).value_or(0)),
        .type = read_type_of(child),
        .declared = declaration_of(child)};
    // GCC names a lambda's capture `__x`, and Clang `x`.
    if (type.name.empty() || type.name.starts_with("<lambda")) {
      if (member.name.starts_with("__") && member.declared.is_users()) member.name.erase(0, 2);
    }
    if (member.bits > 0) {
      const std::uint64_t bit = first_bit_of(child, member);
      member.offset = bit / 8;
      member.first_bit = bit % 8;
    }
    is_plain = is_plain && member.type->is_plain;
    type.alignment = std::max(type.alignment, member.type->alignment);
    type.has_vtable |=
        member.name.starts_with("_vptr") || (tag == DW_TAG_inheritance && member.type->has_vtable);
    type.members.push_back(std::move(member));
  }
  type.kind = DebugType::Kind::kStruct;
  type.is_plain = is_plain;
  type.arguments.resize(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index)
    postponed_.emplace_back(&type.arguments[index], arguments[index]);
}

}  // namespace sametick::harness

#endif
