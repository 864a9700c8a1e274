#include "platform.hpp"

#include <cfenv>
#include <cstring>
#include <new>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace sametick::detail {
namespace {

constexpr std::size_t kLargeBlockBytes = 64 << 10;
constexpr std::align_val_t kBlockAlignment{64};

#if defined(_WIN32)

void* map_memory(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}
void unmap_memory(void* block, std::size_t) { VirtualFree(block, 0, MEM_RELEASE); }
void discard_memory(void* begin, std::size_t bytes) { VirtualAlloc(begin, bytes, MEM_RESET, PAGE_READWRITE); }
std::size_t system_page_bytes() { return 4096; }

#else

void* map_memory(std::size_t bytes) {
  void* block =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) return nullptr;
#if defined(MADV_NOHUGEPAGE)
  // With huge pages, one value in a sparse column would cost 2 MiB.
  madvise(block, bytes, MADV_NOHUGEPAGE);
#endif
  return block;
}
void unmap_memory(void* block, std::size_t bytes) { munmap(block, bytes); }
void discard_memory(void* begin, std::size_t bytes) { madvise(begin, bytes, MADV_DONTNEED); }
std::size_t system_page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

#endif

// The bits that change results: rounding, flushing to zero and, on AArch64, default NaNs. All clear is IEEE
// 754.
#if defined(__x86_64__)

// The upper half is the x87's control word, by which the C library rounds when it parses or prints a number.
constexpr std::uint64_t kFloatModeBits = 0x0C00'0000'E040;
std::uint64_t read_float_control() {
  std::uint16_t x87 = 0;
  __asm__ volatile("fnstcw %0" : "=m"(x87));
  return std::uint64_t{x87} << 32 | _mm_getcsr();
}
void write_float_control(std::uint64_t value) {
  const auto x87 = static_cast<std::uint16_t>(value >> 32);
  __asm__ volatile("fldcw %0" : : "m"(x87) : "memory");
  _mm_setcsr(static_cast<unsigned>(value));
}

#elif defined(_M_X64)

constexpr std::uint64_t kFloatModeBits = 0xE040;
std::uint64_t read_float_control() { return _mm_getcsr(); }
void write_float_control(std::uint64_t value) { _mm_setcsr(static_cast<unsigned>(value)); }

#elif defined(__aarch64__)

constexpr std::uint64_t kFloatModeBits = 0x3C00007;
std::uint64_t read_float_control() {
  std::uint64_t value = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(value));
  return value;
}
void write_float_control(std::uint64_t value) { __asm__ volatile("msr fpcr, %0" : : "r"(value) : "memory"); }

#else

constexpr std::uint64_t kFloatModeBits = ~std::uint64_t{0};
std::uint64_t read_float_control() { return static_cast<std::uint64_t>(std::fegetround() ^ FE_TONEAREST); }
void write_float_control(std::uint64_t value) { std::fesetround(static_cast<int>(value) ^ FE_TONEAREST); }

#endif

}  // namespace

std::byte* allocate_block(std::size_t bytes, bool zeroed) {
  if (bytes >= kLargeBlockBytes) {
    void* block = map_memory(bytes);
    if (block == nullptr) throw std::bad_alloc();
    return static_cast<std::byte*>(block);
  }
  void* block = ::operator new(bytes, kBlockAlignment);
  if (zeroed) std::memset(block, 0, bytes);
  return static_cast<std::byte*>(block);
}

void free_block(void* block, std::size_t bytes) {
  if (bytes >= kLargeBlockBytes) {
    unmap_memory(block, bytes);
  } else {
    ::operator delete(block, kBlockAlignment);
  }
}

void discard_range(std::byte* block, std::size_t bytes, std::size_t begin, std::size_t end) {
  if (bytes < kLargeBlockBytes) return;
  const std::size_t unit = system_page_bytes();
  begin = (begin + unit - 1) / unit * unit;
  end = end / unit * unit;
  if (begin < end) discard_memory(block + begin, end - begin);
}

FloatModePin::FloatModePin() {
  const std::uint64_t control = read_float_control();
  found_ = control & kFloatModeBits;
  if (found_ != 0) write_float_control(control & ~kFloatModeBits);
}

FloatModePin::~FloatModePin() {
  const std::uint64_t control = read_float_control();
  if ((control & kFloatModeBits) != found_) write_float_control((control & ~kFloatModeBits) | found_);
}

}  // namespace sametick::detail
