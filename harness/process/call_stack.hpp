// A process notes only where its code lies in which file. The tool looks up what is there (see symbols/).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sametick::harness {

// An instruction of a call stack. For a caller's frame it lies inside the call, not after it.
struct CodeAddress {
  std::string module;    // The path of the program or library; empty for code that was made at run time.
  std::string build_id;  // The linker's hash of that file, if it has one.
  std::uint64_t offset = 0;
};

constexpr std::size_t kStackFramesMax = 64;

// What a function's variables are found by. Known only on x86-64.
struct FrameRegisters {
  std::uint64_t stack_pointer = 0;
  std::uint64_t frame_pointer = 0;
};

using FrameVisitor = void (*)(std::string_view module, std::string_view build_id, std::uint64_t offset,
                              FrameRegisters registers);

// Visits this thread's frames, innermost first; on a system other than Linux, none. In a signal handler, pass
// `from_signal` to begin at the instruction that was interrupted. It allocates nothing, but may crash on a
// stack that was overwritten. `program` is program_module_path().
void walk_own_stack(std::string_view program, bool from_signal, FrameVisitor visit);

}  // namespace sametick::harness
