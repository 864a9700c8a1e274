#include "process/own_memory.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "process/loaded_code.hpp"
#include "process/modules.hpp"

namespace sametick::harness {
namespace {

int add_loaded_module(dl_phdr_info* info, std::size_t /*size*/, void* modules) {
  LoadedModule module{.path = *info->dlpi_name == '\0' ? program_module_path() : info->dlpi_name,
                      .build_id = std::string(build_id_of(*info)),
                      .base = info->dlpi_addr};
  MemoryRange constants;  // Writable only while the loader relocates them.
  for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const MemoryRange range{info->dlpi_addr + segment.p_vaddr, segment.p_memsz};
    if (segment.p_type == PT_GNU_RELRO) constants = range;
    if (segment.p_type != PT_LOAD) continue;
    if (module.extent.size == 0) module.extent.address = range.address;
    module.extent.size = range.end() - module.extent.address;
    if ((segment.p_flags & PF_W) != 0) module.writable.push_back(range);
  }
  for (MemoryRange& range : module.writable) {
    if (!constants.holds(range.address)) continue;
    const std::uint64_t skipped = std::min(range.size, constants.end() - range.address);
    range = {range.address + skipped, range.size - skipped};
  }
  static_cast<std::vector<LoadedModule>*>(modules)->push_back(std::move(module));
  return 0;
}

}  // namespace

std::vector<LoadedModule> loaded_modules() {
  std::vector<LoadedModule> modules;
  dl_iterate_phdr(add_loaded_module, &modules);
  return modules;
}

std::string read_own_memory(MemoryRange range) {
  const int file = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string bytes(range.size, '\0');
  const ssize_t count = pread(file, bytes.data(), bytes.size(), static_cast<off_t>(range.address));
  close(file);
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

}  // namespace sametick::harness

#else

namespace sametick::harness {

std::vector<LoadedModule> loaded_modules() { return {}; }
std::string read_own_memory(MemoryRange) { return {}; }

}  // namespace sametick::harness

#endif
