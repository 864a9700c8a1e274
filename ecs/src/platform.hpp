// Every call that depends on the operating system or the CPU.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sametick::detail {

// Blocks are aligned to 64 bytes. Large ones take up memory only where they are written.
std::byte* allocate_block(std::size_t bytes, bool zeroed);
void free_block(void* block, std::size_t bytes);
// Lets the system take back part of a large block, whose content is then unspecified.
void discard_range(std::byte* block, std::size_t bytes, std::size_t begin, std::size_t end);

// While it lives, this thread rounds to nearest and keeps subnormals, whatever other code left behind.
// It then puts back the mode that it found, whatever the code in between did.
class FloatModePin {
 public:
  FloatModePin();
  FloatModePin(const FloatModePin&) = delete;
  FloatModePin& operator=(const FloatModePin&) = delete;
  ~FloatModePin();

 private:
  std::uint64_t found_;
};

}  // namespace sametick::detail
