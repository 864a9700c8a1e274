#include "process/modules.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <fmt/format.h>
#include <link.h>
#include <sys/stat.h>

#include <span>
#endif

namespace sametick::harness {

#ifdef __linux__
namespace {

// The linker's hash of the module, from its notes in memory.
std::string build_id_of(const dl_phdr_info& module) {
  for (const auto& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const std::size_t alignment = segment.p_align == 8 ? 8 : 4;
    const auto aligned = [&](std::size_t offset) { return (offset + alignment - 1) / alignment * alignment; };
    const auto* notes = reinterpret_cast<const char*>(module.dlpi_addr + segment.p_vaddr);
    for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const std::size_t body = aligned(at + sizeof note + note.n_namesz);
      at = aligned(body + note.n_descsz);
      if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU && at <= segment.p_memsz)
        return {notes + body, note.n_descsz};
    }
  }
  return {};
}

std::string size_and_date_of(const char* path) {
  struct stat file{};
  if (stat(*path == '\0' ? "/proc/self/exe" : path, &file) != 0) return {};
  return fmt::format("{} {} {}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

int note_build(dl_phdr_info* module, std::size_t /*size*/, void* builds) {
  const std::string id = build_id_of(*module);
  (*static_cast<std::map<std::string, std::string>*>(builds))[module->dlpi_name] =
      id.empty() ? size_and_date_of(module->dlpi_name) : id;
  return 0;
}

}  // namespace
#endif

std::map<std::string, std::string> loaded_builds() {
  std::map<std::string, std::string> builds;
#ifdef __linux__
  dl_iterate_phdr(note_build, &builds);
#endif
  return builds;
}

bool is_sanitized() {
#ifdef _WIN32
  return false;
#else
  return dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != nullptr;
#endif
}

}  // namespace sametick::harness
