// Which loaded file an address belongs to. Linux only. The shim and signal handlers use this, so it is all
// inline and allocates nothing.
#pragma once

#include <link.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace sametick::harness {

// The linker's hash of a module, from its notes in memory; empty if it has none.
inline std::string_view build_id_of(const dl_phdr_info& module) {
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

// `path` and `build_id` are valid only while the module stays loaded.
struct LoadedCode {
  const char* path = nullptr;  // "" for the program itself, and null for code that was made at run time.
  std::string_view build_id;
  std::uintptr_t offset = 0;  // The address as the file has it.
  std::uintptr_t segment_begin = 0;
  std::uintptr_t segment_end = 0;
};

inline LoadedCode find_loaded_code(std::uintptr_t address) {
  const auto take_if_inside = [](dl_phdr_info* module, std::size_t, void* result) {
    LoadedCode& code = *static_cast<LoadedCode*>(result);
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const std::uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
      if (segment.p_type != PT_LOAD || code.offset - begin >= segment.p_memsz) continue;
      code = {module->dlpi_name, build_id_of(*module), code.offset - module->dlpi_addr, begin,
              begin + segment.p_memsz};
      return 1;
    }
    return 0;
  };
  LoadedCode code{.offset = address};
  dl_iterate_phdr(take_if_inside, &code);
  return code;
}

}  // namespace sametick::harness
