#include "symbols/open_module.hpp"

#ifdef SAMETICK_HAS_LIBDW

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "base/files.hpp"

namespace sametick::harness {
namespace {

namespace fs = std::filesystem;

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

constexpr Dwfl_Callbacks kCallbacks{.find_debuginfo = find_local_debug_file,
                                    .section_address = dwfl_offline_section_address};

}  // namespace

OpenModule::OpenModule(const std::string& path, const std::string& build_id)
    : session(dwfl_begin(&kCallbacks), dwfl_end) {
  if (!session || !is_plain_file(path)) return;
  module = dwfl_report_elf(session.get(), path.c_str(), path.c_str(), -1, 0, true);
  dwfl_report_end(session.get(), nullptr, nullptr);
  // The run may have been on another machine, which has another file at that path.
  if (module == nullptr || dwfl_module_getelf(module, &symbol_bias) == nullptr ||
      (!build_id.empty() && build_id_in(module) != build_id)) {
    module = nullptr;
    return;
  }
  dwarf = dwfl_module_getdwarf(module, &debug_bias);
}

}  // namespace sametick::harness

#endif
