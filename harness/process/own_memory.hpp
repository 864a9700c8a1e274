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
  std::uint64_t thread_locals = 0;    // Where this thread's begin; 0 if it has none yet.
};

// What a function of the C library remembers between calls.
struct LibraryState {
  std::string function;
  std::vector<MemoryRange> ranges;  // Every call touches the first.
};

[[nodiscard]] std::vector<LoadedModule> loaded_modules();

// Of the random number generators. Only with the GNU C library.
[[nodiscard]] std::vector<LibraryState> library_states(const std::vector<LoadedModule>& modules);

// The private mappings that can be written to. Neighbours count as one.
[[nodiscard]] std::vector<MemoryRange> writable_mappings();

// Stops short where nothing is mapped.
[[nodiscard]] std::string read_own_memory(MemoryRange range);

}  // namespace sametick::harness
