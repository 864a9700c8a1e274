#include "symbols/debug_types.hpp"

#include <filesystem>

#include "symbols/names.hpp"
#include "symbols/places.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <algorithm>
#include <set>

#include "symbols/frames.hpp"
#include "symbols/open_module.hpp"
#include "symbols/scopes.hpp"
#include "symbols/type_reader.hpp"

namespace sametick::harness {
namespace {

constexpr int kEntryDepthMax = 200;  // Against damaged files.

template <class Visit>
void for_each_entry_below(Dwarf_Die parent, const Visit& visit, int depth = 0) {
  if (depth == kEntryDepthMax) return;
  for (const Dwarf_Die& child : children_of(parent)) {
    visit(child);
    for_each_entry_below(child, visit, depth + 1);
  }
}

// Nothing for a local or thread-local variable, or one that the compiler took apart.
std::optional<Dwarf_Addr> fixed_address_of(Dwarf_Die variable) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  if (dwarf_attr(&variable, DW_AT_location, &attribute) == nullptr ||
      dwarf_getlocation(&attribute, &steps, &count) != 0 || count != 1)
    return std::nullopt;
  if (steps->atom == DW_OP_addr) return steps->number;
  Dwarf_Attribute indexed;
  Dwarf_Addr address = 0;
  if ((steps->atom == DW_OP_addrx || steps->atom == DW_OP_GNU_addr_index) &&
      dwarf_getlocation_attr(&attribute, steps, &indexed) == 0 && dwarf_formaddr(&indexed, &address) == 0)
    return address;
  return std::nullopt;
}

// From the start of the module's thread-local variables.
std::optional<std::uint64_t> thread_local_offset_of(Dwarf_Die variable) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  const bool is_thread_local =
      dwarf_attr(&variable, DW_AT_location, &attribute) != nullptr &&
      dwarf_getlocation(&attribute, &steps, &count) == 0 && count == 2 &&
      (steps[0].atom == DW_OP_const8u || steps[0].atom == DW_OP_const4u) &&
      (steps[1].atom == DW_OP_form_tls_address || steps[1].atom == DW_OP_GNU_push_tls_address);
  return is_thread_local ? std::optional(steps[0].number) : std::nullopt;
}

// "Tank<ns::Gun>" for "ns::Tank<ns::Gun>".
std::string without_scope(const std::string& name) {
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    depth += name[at] == '<' ? 1 : name[at] == '>' ? -1 : 0;
    if (depth == 0 && name[at] == ':') begin = at + 1;
  }
  return name.substr(begin);
}

}  // namespace

class DebugTypes::Reader {
 public:
  Reader(const LoadedModule& module, std::chrono::steady_clock::time_point deadline)
      : module_(module), file_(module.path, module.build_id) {
    if (file_.module == nullptr) return;
    Dwarf_Die unit;
    Dwarf_Die split;
    std::uint8_t kind = 0;
    for (Dwarf_CU* at = nullptr; file_.dwarf != nullptr &&
                                 dwarf_get_units(file_.dwarf, at, &at, nullptr, &kind, &unit, &split) == 0;) {
      was_cut_short = std::chrono::steady_clock::now() > deadline;
      if (was_cut_short) break;
      units.push_back(kind == DW_UT_skeleton && split.addr != nullptr ? split : unit);
      index_unit(units.back());
    }
    for (const auto& [place, entry] : variables_) {
      const DebugType* type = types.type_of(entry);
      const char* name = entry_text(entry, DW_AT_name);
      if (name != nullptr && type->size > 0)
        globals.push_back({name, place.second, type->size, type, declaration_of(entry), place.first});
    }
    add_bare_symbols();
  }

  const DebugType* class_of_vtable(std::uint64_t offset) {
    const auto [known, is_new] = vtables_.try_emplace(offset);
    if (!is_new || file_.module == nullptr) return known->second;
    if (const auto handler = box_handlers_.find(offset); handler != box_handlers_.end()) {
      const DebugType* type = types.type_of(handler->second);
      return known->second = type->members.empty() ? nullptr : type->members.back().type->target;
    }
    GElf_Off within = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(file_.module, offset + file_.symbol_bias, &within, &symbol,
                                            nullptr, nullptr, nullptr);
    if (name == nullptr || within >= symbol.st_size) return nullptr;
    constexpr std::string_view kVtable = "vtable for ";
    const std::string text = variable_name(name);
    if (text.starts_with(kVtable)) known->second = types.named(without_scope(text.substr(kVtable.size())));
    return known->second;
  }

  TypedPointer pointer_in(const std::vector<std::uint64_t>& offsets, std::uint64_t size) {
    const auto holds_one = [&](Dwarf_Die entry) {
      return std::ranges::any_of(offsets, [&](std::uint64_t offset) {
        return dwarf_haspc(&entry, offset + file_.symbol_bias - file_.debug_bias) == 1;
      });
    };
    std::vector<TypedPointer> own;
    std::vector<TypedPointer> nearby;
    for (const Dwarf_Die& unit : units) {
      if (!holds_one(unit)) continue;
      for_each_entry_below(unit, [&](Dwarf_Die entry) {
        if (dwarf_tag(&entry) == DW_TAG_subprogram && holds_one(entry)) add_pointers(entry, size, own);
      });
      add_pointers(unit, size, nearby);
    }
    const auto is_smaller = [&](const TypedPointer& each) { return each.target->size < size; };
    if (!std::ranges::all_of(own, is_smaller)) std::erase_if(own, is_smaller);
    std::erase_if(nearby, is_smaller);
    const auto is_like_first = [&](const TypedPointer& each) { return each.target == nearby.front().target; };
    if (std::ranges::all_of(own, is_smaller) && !nearby.empty() && std::ranges::all_of(nearby, is_like_first))
      return nearby.front();
    // Every hook begins by casting the root, so it is the one that they name most. A struct that does not
    // fill the block must be named by most hooks, and be the largest such.
    const auto mentions = [&](const TypedPointer& each) {
      return static_cast<std::size_t>(std::ranges::count(own, each.target, &TypedPointer::target));
    };
    const auto rank = [&](const TypedPointer& each) {
      return std::pair(std::min(mentions(each), offsets.size()), each.target->size);
    };
    if (own.empty()) return {};
    const TypedPointer& best = *std::ranges::max_element(own, {}, rank);
    return !is_smaller(best) || mentions(best) + 1 >= offsets.size() ? best : TypedPointer();
  }

  template <class Result, class... Arguments>
  Result ask_function_at(std::uint64_t offset,
                         Result (*ask)(TypeReader&, Dwarf_Die, Dwarf_Addr, Arguments...),
                         std::type_identity_t<Arguments>... arguments) {
    const Dwarf_Addr address = offset + file_.symbol_bias - file_.debug_bias;
    const std::optional<Dwarf_Die> function = functions_.at(address);
    return function ? ask(types, *function, address, arguments...) : Result();
  }

  TypeReader types;
  std::vector<Dwarf_Die> units;
  std::vector<GlobalVariable> globals;
  bool was_cut_short = false;

 private:
  [[nodiscard]] bool is_writable(std::uint64_t offset) const {
    return std::ranges::any_of(module_.writable,
                               [&](const MemoryRange& range) { return range.holds(module_.base + offset); });
  }

  void index_unit(Dwarf_Die unit) {
    for_each_entry_below(unit, [&](Dwarf_Die entry) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) types.add_definition(entry);
      if (tag == DW_TAG_subprogram) functions_.add(entry, entry);
      if (tag != DW_TAG_variable) return;
      if (const auto offset = thread_local_offset_of(entry)) variables_.try_emplace({true, *offset}, entry);
      const std::optional<Dwarf_Addr> address = fixed_address_of(entry);
      if (!address) return;
      const std::uint64_t offset = *address + file_.debug_bias - file_.symbol_bias;
      const char* name = entry_text(entry, DW_AT_name);
      if (name != nullptr && std::string_view(name).starts_with("kHandler"))
        box_handlers_.try_emplace(offset, entry);
      if (is_writable(offset)) variables_.try_emplace({false, offset}, entry);
    });
  }

  // Such as the variables of code that was built without -g, and the guards of statics.
  void add_bare_symbols() {
    std::set<std::uint64_t> taken;
    for (const GlobalVariable& global : globals) {
      if (!global.is_thread_local) taken.insert(global.offset);
    }
    for (int index = 0, count = dwfl_module_getsymtab(file_.module); index < count; ++index) {
      GElf_Sym symbol{};
      GElf_Addr address = 0;
      const char* name =
          dwfl_module_getsym_info(file_.module, index, &symbol, &address, nullptr, nullptr, nullptr);
      const std::uint64_t offset = address - file_.symbol_bias;
      // A name with a version is a variable of the C or C++ library, which the linker moved here.
      if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0 ||
          !is_writable(offset) || std::string_view(name).find('@') != std::string_view::npos)
        continue;
      if (taken.insert(offset).second) globals.push_back({variable_name(name), offset, symbol.st_size});
    }
  }

  void add_pointers(Dwarf_Die scope, std::uint64_t size, std::vector<TypedPointer>& pointers) {
    for_each_entry_below(scope, [&](Dwarf_Die entry) {
      if (dwarf_tag(&entry) != DW_TAG_variable && dwarf_tag(&entry) != DW_TAG_formal_parameter) return;
      const char* name = entry_text(entry, DW_AT_name);
      if (name == nullptr || std::string_view(name).starts_with("__")) return;
      const DebugType* type = types.type_of(entry);
      if (type->kind == DebugType::Kind::kPointer && type->target->kind == DebugType::Kind::kStruct &&
          type->target->size > 0 && type->target->size <= size &&
          (type->target->size == size || declaration_of(entry).is_users()))
        pointers.push_back({name, type->target});
    });
  }

  LoadedModule module_;
  OpenModule file_;
  std::map<std::pair<bool, std::uint64_t>, Dwarf_Die>
      variables_;  // By whether they are thread-local, and offset.
  std::map<std::uint64_t, Dwarf_Die> box_handlers_;
  RangeIndex functions_;
  std::map<std::uint64_t, const DebugType*> vtables_;
};

DebugTypes::DebugTypes(const LoadedModule& module, std::chrono::steady_clock::time_point deadline)
    : reader_(std::make_unique<Reader>(module, deadline)) {}
bool DebugTypes::has_debug_information() const { return !reader_->units.empty() || reader_->was_cut_short; }
bool DebugTypes::was_cut_short() const { return reader_->was_cut_short; }
const std::vector<GlobalVariable>& DebugTypes::globals() const { return reader_->globals; }
const DebugType* DebugTypes::class_of_vtable(std::uint64_t offset) {
  return reader_->class_of_vtable(offset);
}
TypedPointer DebugTypes::pointer_in(const std::vector<std::uint64_t>& function_offsets, std::uint64_t size) {
  return reader_->pointer_in(function_offsets, size);
}
std::vector<LocalVariable> DebugTypes::locals_at(std::uint64_t offset, const StackFrame& frame) {
  return reader_->ask_function_at(offset, locals_of, frame);
}
const DebugType* DebugTypes::type_allocated_at(std::uint64_t offset, std::uint64_t size) {
  return reader_->ask_function_at(offset, type_allocated_in, size);
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

class DebugTypes::Reader {
 public:
  std::vector<GlobalVariable> globals;
};

DebugTypes::DebugTypes(const LoadedModule&, std::chrono::steady_clock::time_point)
    : reader_(std::make_unique<Reader>()) {}
bool DebugTypes::has_debug_information() const { return false; }
bool DebugTypes::was_cut_short() const { return false; }
const std::vector<GlobalVariable>& DebugTypes::globals() const { return reader_->globals; }
const DebugType* DebugTypes::class_of_vtable(std::uint64_t) { return nullptr; }
TypedPointer DebugTypes::pointer_in(const std::vector<std::uint64_t>&, std::uint64_t) { return {}; }
std::vector<LocalVariable> DebugTypes::locals_at(std::uint64_t, const StackFrame&) { return {}; }
const DebugType* DebugTypes::type_allocated_at(std::uint64_t, std::uint64_t) { return nullptr; }

}  // namespace sametick::harness

#endif

namespace sametick::harness {

DebugTypes::~DebugTypes() = default;

bool Declaration::is_users() const { return file != nullptr && !is_library_header(file); }

SourceLocation Declaration::location() const {
  if (file == nullptr) return {};
  return {.file = short_path((std::filesystem::path(folder != nullptr ? folder : "") / file).string()),
          .line = line};
}

}  // namespace sametick::harness
