// What this process can tell of its own memory. On a system other than Linux, nothing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sametick::harness {

struct MemoryRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  [[nodiscard]] std::uint64_t end() const { return address + size; }
  [[nodiscard]] bool holds(std::uint64_t other) const { return other - address < size; }
};

// The program, or a shared library.
struct LoadedModule {
  std::string path;
  std::string build_id;
  std::uint64_t base = 0;  // What was added to the addresses in its file.
  MemoryRange extent;
  std::vector<MemoryRange> writable;  // Where its variables lie.
};

[[nodiscard]] std::vector<LoadedModule> loaded_modules();

// Stops short where nothing is mapped.
[[nodiscard]] std::string read_own_memory(MemoryRange range);

}  // namespace sametick::harness
