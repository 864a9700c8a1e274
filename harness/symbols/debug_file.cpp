#include "symbols/debug_file.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/files.hpp"
#include "symbols/names.hpp"

namespace sametick::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kScopeDepthMax = 200;  // Against damaged files.

std::string_view build_id_in(Dwfl_Module* module) {
  const unsigned char* bytes = nullptr;
  GElf_Addr address = 0;
  const int size = dwfl_module_build_id(module, &bytes, &address);
  return size > 0 ? std::string_view(reinterpret_cast<const char*>(bytes), size) : "";
}

bool has_debug_information_for(int file, std::string_view build_id) {
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin(file, DWARF_C_READ), dwarf_end);
  const void* bytes = nullptr;
  const ssize_t size = dwarf ? dwelf_elf_gnu_build_id(dwarf_getelf(dwarf.get()), &bytes) : 0;
  return size > 0 && std::string_view(static_cast<const char*>(bytes), size) == build_id;
}

// libdw's standard search would go on to ask the servers that DEBUGINFOD_URLS names.
int find_local_debug_file(Dwfl_Module* module, void** user, const char* name, Dwarf_Addr base,
                          const char* path, const char* link, GElf_Word checksum, char** found) {
  const int installed = dwfl_build_id_find_debuginfo(module, user, name, base, path, link, checksum, found);
  // Only a link that has no checksum is to a file that several modules share, and libdw finds that by itself.
  if (installed >= 0 || path == nullptr || link == nullptr || checksum == 0) return installed;
  const fs::path folder = fs::path(path).parent_path();
  for (const fs::path& candidate : {folder / link, folder / ".debug" / link}) {
    const int file = is_plain_file(candidate) ? open(candidate.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) continue;
    if (has_debug_information_for(file, build_id_in(module))) {
      *found = strdup(candidate.c_str());
      return file;
    }
    close(file);
  }
  return -1;
}

// Address ranges, each with the entry of the debug information that covers it.
class RangeIndex {
 public:
  void add(Dwarf_Die entry, Dwarf_Die owner) {
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &begin, &end)) > 0;) {
      // Linkers leave the code that they dropped at address 0 or 1.
      if (begin > 1 && begin < end) ranges_.try_emplace(begin, end, owner);
    }
  }

  [[nodiscard]] std::optional<Dwarf_Die> at(Dwarf_Addr address) const {
    const auto next = ranges_.upper_bound(address);
    if (next == ranges_.begin()) return std::nullopt;
    const auto& [end, owner] = std::prev(next)->second;
    return address < end ? std::optional(owner) : std::nullopt;
  }

 private:
  std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die>> ranges_;  // By their beginnings.
};

// Functions lie at any depth: Clang puts them inside namespaces, and GCC a lambda inside its function.
void index_functions(Dwarf_Die parent, RangeIndex& index, int depth = 0) {
  Dwarf_Die child;
  if (depth == kScopeDepthMax || dwarf_child(&parent, &child) != 0) return;
  do {
    if (dwarf_tag(&child) == DW_TAG_subprogram) index.add(child, child);
    index_functions(child, index, depth + 1);
  } while (dwarf_siblingof(&child, &child) == 0);
}

// The function, and then the inlined calls inside it that hold the address, from the outside in.
std::vector<Dwarf_Die> calls_at(Dwarf_Die function, Dwarf_Addr address) {
  std::vector<Dwarf_Die> calls = {function};
  Dwarf_Die scope;
  for (int status = dwarf_child(&function, &scope); status == 0;) {
    if (dwarf_haspc(&scope, address) != 1) {
      status = dwarf_siblingof(&scope, &scope);
      continue;
    }
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) calls.push_back(scope);
    status = dwarf_child(&scope, &scope);
  }
  return calls;
}

const char* text_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

std::optional<Dwarf_Word> number_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number) != 0) return std::nullopt;
  return number;
}

std::string name_of(Dwarf_Die function) {
  if (const char* mangled = text_of(function, DW_AT_linkage_name)) return function_name(mangled);
  const char* plain = text_of(function, DW_AT_name);
  return plain != nullptr ? plain : "";
}

void set_line(SourceLocation& location, Dwarf_Die unit, const char* file, Dwarf_Word line) {
  const char* folder = text_of(unit, DW_AT_comp_dir);
  if (file == nullptr) return;
  location.file = short_path(fs::path(folder != nullptr ? folder : "") / file);
  location.line = static_cast<std::uint32_t>(line);
}

class DebugFile {
 public:
  DebugFile(const std::string& path, const std::string& build_id) {
    if (!session_ || !is_plain_file(path)) return;
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    // The run may have been on another machine, which has another file at that path.
    if (module_ == nullptr || dwfl_module_getelf(module_, &symbol_bias_) == nullptr ||
        (!build_id.empty() && build_id_in(module_) != build_id)) {
      module_ = nullptr;
      return;
    }
    // libdw's own search for a unit needs .debug_aranges, which Clang does not write.
    Dwarf* dwarf = dwfl_module_getdwarf(module_, &debug_bias_);
    Dwarf_Die unit;
    for (Dwarf_CU* at = nullptr;
         dwarf != nullptr && dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
      units_.add(unit, unit);
    }
  }

  // `bare` has the module and the offset.
  std::vector<SourceLocation> locate(const SourceLocation& bare) {
    std::vector<SourceLocation> locations = {bare};
    if (module_ == nullptr) return locations;
    const Dwarf_Addr address = bare.offset + symbol_bias_ - debug_bias_;
    if (const std::optional<Dwarf_Die> unit = units_.at(address)) add_lines(*unit, address, locations);
    // A symbol has the namespace and class, which debug information gives only for exported functions.
    if (std::string name = symbol_at(bare.offset); !name.empty()) locations.back().function = std::move(name);
    return locations;
  }

 private:
  static constexpr Dwfl_Callbacks kCallbacks{.find_debuginfo = find_local_debug_file,
                                             .section_address = dwfl_offline_section_address};

  // In a stripped file the nearest symbol is often another function's, so it must cover the address.
  [[nodiscard]] std::string symbol_at(std::uint64_t offset) const {
    GElf_Off within = 0;
    GElf_Sym symbol{};
    const char* name =
        dwfl_module_addrinfo(module_, offset + symbol_bias_, &within, &symbol, nullptr, nullptr, nullptr);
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
    std::vector<Dwarf_Die> calls = calls_at(*function, address);
    for (; calls.size() > 1; calls.pop_back()) {
      locations.back().function = name_of(calls.back());
      const std::optional<Dwarf_Word> file = number_of(calls.back(), DW_AT_call_file);
      set_line(locations.emplace_back(bare), unit,
               file ? dwarf_filesrc(files, *file, nullptr, nullptr) : nullptr,
               number_of(calls.back(), DW_AT_call_line).value_or(0));
    }
    locations.back().function = name_of(*function);
  }

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{dwfl_begin(&kCallbacks), dwfl_end};
  Dwfl_Module* module_ = nullptr;  // Null if the file cannot be used.
  Dwarf_Addr symbol_bias_ = 0;
  Dwarf_Addr debug_bias_ = 0;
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
