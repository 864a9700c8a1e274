#include "symbols/debug_types.hpp"

#include <filesystem>

#include "symbols/names.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <algorithm>
#include <set>

#include "symbols/open_module.hpp"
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
    std::map<std::uint64_t, Dwarf_Die> variables;
    Dwarf_Die unit;
    Dwarf_Die split;
    std::uint8_t kind = 0;
    for (Dwarf_CU* at = nullptr; file_.dwarf != nullptr &&
                                 dwarf_get_units(file_.dwarf, at, &at, nullptr, &kind, &unit, &split) == 0;) {
      was_cut_short = std::chrono::steady_clock::now() > deadline;
      if (was_cut_short) break;
      units.push_back(kind == DW_UT_skeleton && split.addr != nullptr ? split : unit);
      index_unit(units.back(), variables);
    }
    for (const auto& [offset, entry] : variables) {
      const DebugType* type = types.type_of(entry);
      const char* name = entry_text(entry, DW_AT_name);
      if (name != nullptr && type->size > 0)
        globals.push_back({name, offset, type->size, type, declaration_of(entry)});
    }
    add_bare_symbols();
  }

  const DebugType* class_of_vtable(std::uint64_t offset) {
    const auto [known, is_new] = vtables_.try_emplace(offset);
    if (!is_new || file_.module == nullptr) return known->second;
    GElf_Off within = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(file_.module, offset + file_.symbol_bias, &within, &symbol,
                                            nullptr, nullptr, nullptr);
    if (name == nullptr || within >= symbol.st_size) return nullptr;
    constexpr std::string_view kVtable = "vtable for ";
    constexpr std::string_view kHandler = "sametick::detail::Box::kHandler<";
    const std::string text = variable_name(name);
    if (text.starts_with(kVtable)) known->second = types.named(without_scope(text.substr(kVtable.size())));
    if (text.starts_with(kHandler))
      known->second =
          types.named(without_scope(text.substr(kHandler.size(), text.size() - kHandler.size() - 1)));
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
      if (own.empty()) add_pointers(unit, size, nearby);
    }
    if (own.empty()) {
      const auto is_like_first = [&](const TypedPointer& each) {
        return each.target == nearby.front().target;
      };
      return !nearby.empty() && std::ranges::all_of(nearby, is_like_first) ? nearby.front() : TypedPointer();
    }
    // Every hook begins by casting the root, so it is the one that they name most.
    return *std::ranges::max_element(own, {}, [&](const TypedPointer& each) {
      return std::ranges::count(own, each.target, &TypedPointer::target);
    });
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

  void index_unit(Dwarf_Die unit, std::map<std::uint64_t, Dwarf_Die>& variables) {
    for_each_entry_below(unit, [&](Dwarf_Die entry) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) types.add_definition(entry);
      const std::optional<Dwarf_Addr> address =
          tag == DW_TAG_variable ? fixed_address_of(entry) : std::nullopt;
      if (!address) return;
      const std::uint64_t offset = *address + file_.debug_bias - file_.symbol_bias;
      if (is_writable(offset)) variables.try_emplace(offset, entry);
    });
  }

  // Such as the variables of code that was built without -g, and the guards of statics.
  void add_bare_symbols() {
    std::set<std::uint64_t> taken;
    for (const GlobalVariable& global : globals) taken.insert(global.offset);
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
          type->target->size == size)
        pointers.push_back({name, type->target});
    });
  }

  LoadedModule module_;
  OpenModule file_;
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

}  // namespace sametick::harness

#endif

namespace sametick::harness {

DebugTypes::~DebugTypes() = default;

SourceLocation Declaration::location() const {
  if (file == nullptr) return {};
  return {.file = short_path((std::filesystem::path(folder != nullptr ? folder : "") / file).string()),
          .line = line};
}

}  // namespace sametick::harness
