#include "process/own_memory.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/files.hpp"
#include "base/text.hpp"
#include "process/loaded_code.hpp"
#include "process/modules.hpp"

namespace sametick::harness {
namespace {

int add_loaded_module(dl_phdr_info* info, std::size_t /*size*/, void* modules) {
  LoadedModule module{.path = *info->dlpi_name == '\0' ? program_module_path() : info->dlpi_name,
                      .build_id = std::string(build_id_of(*info)),
                      .base = info->dlpi_addr,
                      .thread_locals = reinterpret_cast<std::uintptr_t>(info->dlpi_tls_data)};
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

// The library keeps two pointers into its table, and no symbol names them. So it is lent another table for a
// moment, and its variables are searched for a pointer into that.
LibraryState state_of_rand(const LoadedModule& library) {
  constexpr std::size_t kTableBytes = 128;
  alignas(std::uint64_t) char lent[kTableBytes];
  char* table = initstate(1, lent, sizeof lent);
  const MemoryRange lent_range{reinterpret_cast<std::uintptr_t>(lent), sizeof lent};
  LibraryState state{"rand"};
  for (const MemoryRange& range : library.writable) {
    for (std::uint64_t at = (range.address + 7) / 8 * 8; at + 16 <= range.end() && state.ranges.empty();
         at += 8) {
      if (lent_range.holds(*reinterpret_cast<const volatile std::uint64_t*>(at)))
        state.ranges = {{at, 16}, {reinterpret_cast<std::uintptr_t>(table), kTableBytes}};
    }
  }
  setstate(table);
  return state;
}

// seed48 returns a copy of the state that it replaced, and that copy lies right after the state.
LibraryState state_of_drand48() {
  unsigned short seed[3] = {};
  unsigned short* replaced = seed48(seed);
  std::copy_n(replaced, 3, seed);
  seed48(seed);
  return {"drand48", {{reinterpret_cast<std::uintptr_t>(replaced) - sizeof seed, sizeof seed}}};
}

}  // namespace

std::vector<LibraryState> library_states(const std::vector<LoadedModule>& modules) {
  for (const LoadedModule& module : modules) {
    if (module.path.ends_with("/libc.so.6")) return {state_of_rand(module), state_of_drand48()};
  }
  return {};
}

std::vector<MemoryRange> writable_mappings() {
  std::vector<MemoryRange> ranges;
  for (const std::string& line : split(read_file("/proc/self/maps", 1 << 28), '\n')) {
    char* rest = nullptr;
    const std::uint64_t begin = std::strtoull(line.c_str(), &rest, 16);
    const std::uint64_t end = *rest == '-' ? std::strtoull(rest + 1, &rest, 16) : 0;
    if (std::string_view(rest).starts_with(" rw-p")) ranges.push_back({begin, end - begin});
  }
  return ranges;
}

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
std::vector<LibraryState> library_states(const std::vector<LoadedModule>&) { return {}; }
std::vector<MemoryRange> writable_mappings() { return {}; }
std::string read_own_memory(MemoryRange) { return {}; }

}  // namespace sametick::harness

#endif
