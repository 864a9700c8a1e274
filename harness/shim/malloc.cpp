// The C library's allocation functions, which operator new uses too. A block goes back to the heap that it
// came from, whichever side frees it.
//
// An allocator such as jemalloc or mimalloc has many more ways in than these, and a block may pass between
// any of them. So where the program has one, it serves every block.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "shim/heap.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

// The functions that the program would call without the shim.
struct Allocator {
  void* (*malloc)(std::size_t) = nullptr;
  void* (*calloc)(std::size_t, std::size_t) = nullptr;
  void* (*realloc)(void*, std::size_t) = nullptr;
  void* (*memalign)(std::size_t, std::size_t) = nullptr;
  void (*free)(void*) = nullptr;
  bool is_foreign = false;
};
constinit Allocator next_allocator;

template <class Function>
void find_as(Function& function, const char* name) {
  function = reinterpret_cast<Function>(find_next(name));
}

// The first allocation comes before any thread. An old C library allocates as it looks a name up, and copes
// with a refusal: that is when this returns false.
bool find_allocator() {
  static bool has_begun = false;
  if (next_allocator.free != nullptr) return true;
  if (std::exchange(has_begun, true)) return false;
  find_as(next_allocator.malloc, "malloc");
  find_as(next_allocator.calloc, "calloc");
  find_as(next_allocator.realloc, "realloc");
  find_as(next_allocator.memalign, "memalign");
  next_allocator.is_foreign = !is_in_library(reinterpret_cast<void*>(next_allocator.malloc), "libc");
  find_as(next_allocator.free, "free");
  return true;
}

bool leaves_heap_alone() {
  return settings.is_hasty && !settings.reuse_at_once &&
         (settings.fresh_fill | settings.freed_fill | settings.heap_order) == 0;
}

bool uses_own_heap() { return !next_allocator.is_foreign && is_acting() && !leaves_heap_alone(); }

// Most runs of a passing `verify` fill nothing, and the C library's allocator calls no hook. Its caller then
// pays only for this test.
[[gnu::always_inline]] inline bool passes_straight_on() {
  return leaves_heap_alone() && settings.stack_fill == 0 && next_allocator.free != nullptr &&
         !next_allocator.is_foreign;
}

// Filling what another allocator gives out still shows most reads of memory that was never written.
void* filled(void* block, std::size_t size) {
  if (block != nullptr && settings.fresh_fill != 0 && is_acting()) fill_foreign_block(block, size);
  return block;
}

// A large save is written whole, and often in a new fork, where each small page would cost a fault.
constexpr std::size_t kHugePageBytes = 2 << 20;
[[gnu::noinline]] void ask_for_huge_pages(void* block, std::size_t size) {
  const int error = errno;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  if (block != nullptr) madvise(static_cast<char*>(block) - before, before + size, MADV_HUGEPAGE);
  errno = error;
}

void* allocate(std::size_t size, bool zeroed = false) {
  if (!find_allocator()) return nullptr;
  void* block = uses_own_heap() ? heap_allocate(size, kPlainAlignment, zeroed) : nullptr;
  if (block == nullptr) {
    block = zeroed ? call_unhooked(next_allocator.calloc, 1, size)
                   : filled(call_unhooked(next_allocator.malloc, size), size);
  }
  if (size >= kHugePageBytes && is_aside()) ask_for_huge_pages(block, size);
  return block;
}

void* allocate_aligned(std::size_t alignment, std::size_t size) {
  if (!find_allocator()) return nullptr;
  const bool is_ours = uses_own_heap() && std::has_single_bit(alignment);
  void* block = is_ours ? heap_allocate(size, std::max(alignment, kPlainAlignment), false) : nullptr;
  if (block == nullptr) block = filled(call_unhooked(next_allocator.memalign, alignment, size), size);
  return fill_stack(kShortCallBytes, block);
}

void release(void* block) {
  if (heap_owns(block)) {
    if (is_acting() && !is_aside()) count_call(Source::kFree);
    heap_free(block);
  } else if (block != nullptr && find_allocator()) {
    call_unhooked(next_allocator.free, block);
  }
}

void* reallocate(void* block, std::size_t size) {
  if (block == nullptr) return allocate(size);
  if (!heap_owns(block))
    return find_allocator() ? call_unhooked(next_allocator.realloc, block, size) : nullptr;
  if (size > 0 && heap_resize(block, size)) return block;
  void* moved = size > 0 ? allocate(size) : nullptr;
  if (moved != nullptr) std::memcpy(moved, block, std::min(size, heap_size_of(block)));
  if (moved != nullptr || size == 0) release(block);
  return moved;
}

// A product that overflows becomes a size that no allocator grants.
std::size_t total_bytes(std::size_t count, std::size_t size) {
  return size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

}  // namespace

SHIM_HOOK(void*, malloc, std::size_t size) {
  if (passes_straight_on() && size < kHugePageBytes) return next_allocator.malloc(size);
  return fill_stack(kShortCallBytes, allocate(size));
}

SHIM_HOOK(void*, calloc, std::size_t count, std::size_t size) {
  return fill_stack(kShortCallBytes, allocate(total_bytes(count, size), true));
}

SHIM_HOOK(void*, realloc, void* block, std::size_t size) {
  return fill_stack(kShortCallBytes, reallocate(block, size));
}

SHIM_HOOK(void, free, void* block) {
  if (passes_straight_on() && !heap_owns(block)) return next_allocator.free(block);
  release(block);
  fill_stack(kShortCallBytes);
}

SHIM_HOOK(void*, memalign, std::size_t alignment, std::size_t size) {
  return allocate_aligned(alignment, size);
}
SHIM_HOOK(void*, aligned_alloc, std::size_t alignment, std::size_t size) {
  return allocate_aligned(alignment, size);
}
SHIM_HOOK(void*, valloc, std::size_t size) { return allocate_aligned(getpagesize(), size); }

SHIM_HOOK(int, posix_memalign, void** out, std::size_t alignment, std::size_t size) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* block = allocate_aligned(alignment, size);
  if (block == nullptr) return ENOMEM;
  *out = block;
  return 0;
}

SHIM_HOOK(std::size_t, malloc_usable_size, void* block) {
  return heap_owns(block) ? heap_size_of(block) : SHIM_NEXT(malloc_usable_size)(block);
}

// Engines take their arenas from here. Left to the system, their places would depend on the harness's own.
SHIM_HOOK(void*, mmap, void* place, std::size_t size, int protection, int flags, int file, off_t offset) {
  const bool is_free = place == nullptr && (flags & MAP_FIXED) == 0;
  if (is_free && is_acting()) place = place_for_mapping(size);
  return SHIM_NEXT(mmap)(place, size, protection, flags, file, offset);
}
SHIM_ALIAS(mmap64, mmap);

}  // namespace sametick::harness::shim
