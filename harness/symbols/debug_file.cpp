#include "symbols/debug_file.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <dwarf.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "symbols/names.hpp"
#include "symbols/open_module.hpp"
#include "symbols/scopes.hpp"
#include "symbols/type_reader.hpp"

namespace sametick::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kScopeDepthMax = 200;  // Against damaged files.

// Functions lie at any depth: Clang puts them inside namespaces, and GCC a lambda inside its function.
void index_functions(Dwarf_Die parent, RangeIndex& index, int depth = 0) {
  Dwarf_Die child;
  if (depth == kScopeDepthMax || dwarf_child(&parent, &child) != 0) return;
  do {
    if (dwarf_tag(&child) == DW_TAG_subprogram) index.add(child, child);
    index_functions(child, index, depth + 1);
  } while (dwarf_siblingof(&child, &child) == 0);
}

std::string name_of(Dwarf_Die function) {
  if (const char* mangled = entry_text(function, DW_AT_linkage_name)) return function_name(mangled);
  const char* plain = entry_text(function, DW_AT_name);
  return plain != nullptr ? plain : "";
}

void set_line(SourceLocation& location, Dwarf_Die unit, const char* file, Dwarf_Word line) {
  const char* folder = entry_text(unit, DW_AT_comp_dir);
  if (file == nullptr) return;
  location.file = short_path(fs::path(folder != nullptr ? folder : "") / file);
  location.line = static_cast<std::uint32_t>(line);
}

class DebugFile {
 public:
  DebugFile(const std::string& path, const std::string& build_id) : file_(path, build_id) {
    // libdw's own search for a unit needs .debug_aranges, which Clang does not write.
    Dwarf* dwarf = file_.dwarf;
    Dwarf_Die unit;
    for (Dwarf_CU* at = nullptr;
         dwarf != nullptr && dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
      units_.add(unit, unit);
    }
  }

  // `bare` has the module and the offset.
  std::vector<SourceLocation> locate(const SourceLocation& bare) {
    std::vector<SourceLocation> locations = {bare};
    if (file_.module == nullptr) return locations;
    const Dwarf_Addr address = bare.offset + file_.symbol_bias - file_.debug_bias;
    if (const std::optional<Dwarf_Die> unit = units_.at(address)) add_lines(*unit, address, locations);
    // A symbol has the namespace and class, which debug information gives only for exported functions.
    if (std::string name = symbol_at(bare.offset); !name.empty()) locations.back().function = std::move(name);
    return locations;
  }

 private:
  // In a stripped file the nearest symbol is often another function's, so it must cover the address.
  [[nodiscard]] std::string symbol_at(std::uint64_t offset) const {
    GElf_Off within = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(file_.module, offset + file_.symbol_bias, &within, &symbol,
                                            nullptr, nullptr, nullptr);
    return name != nullptr && within < symbol.st_size ? function_name(name) : "";
  }

  const RangeIndex& functions_of(Dwarf_Die unit) {
    const auto [functions, is_new] = functions_.try_emplace(unit.cu);
    if (!is_new) return functions->second;
    std::uint8_t kind = 0;
    Dwarf_Die split{};  // With -gsplit-dwarf, the entries lie in a file of their own.
    dwarf_cu_info(unit.cu, nullptr, &kind, nullptr, &split, nullptr, nullptr, nullptr);
    index_functions(kind == DW_UT_skeleton && split.addr != nullptr ? split : unit, functions->second);
    return functions->second;
  }

  void add_lines(Dwarf_Die unit, Dwarf_Addr address, std::vector<SourceLocation>& locations) {
    const SourceLocation bare = locations.front();
    if (Dwarf_Line* row = dwarf_getsrc_die(&unit, address)) {
      int line = 0;
      dwarf_lineno(row, &line);
      set_line(locations.front(), unit, dwarf_linesrc(row, nullptr, nullptr), line);
    }
    const std::optional<Dwarf_Die> function = functions_of(unit).at(address);
    if (!function) return;
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&unit, &files, nullptr);
    std::vector<Dwarf_Die> calls = scopes_at(*function, address);
    std::erase_if(calls, [](Dwarf_Die scope) { return dwarf_tag(&scope) == DW_TAG_lexical_block; });
    for (; calls.size() > 1; calls.pop_back()) {
      locations.back().function = name_of(calls.back());
      const std::optional<Dwarf_Word> file = entry_number(calls.back(), DW_AT_call_file);
      set_line(locations.emplace_back(bare), unit,
               file ? dwarf_filesrc(files, *file, nullptr, nullptr) : nullptr,
               entry_number(calls.back(), DW_AT_call_line).value_or(0));
    }
    locations.back().function = name_of(*function);
  }

  OpenModule file_;
  RangeIndex units_;
  std::map<Dwarf_CU*, RangeIndex> functions_;  // Of the units that have been asked about.
};

}  // namespace

bool can_read_symbols() { return true; }

std::vector<SourceLocation> look_up(const CodeAddress& address) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, DebugFile> files;
  const std::scoped_lock lock(mutex);
  DebugFile& file =
      files.try_emplace({address.module, address.build_id}, address.module, address.build_id).first->second;
  return file.locate({.module = address.module, .offset = address.offset});
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

bool can_read_symbols() { return false; }

std::vector<SourceLocation> look_up(const CodeAddress& address) {
  return {{.module = address.module, .offset = address.offset}};
}

}  // namespace sametick::harness

#endif
