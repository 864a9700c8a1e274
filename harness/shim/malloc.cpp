// The C library's allocation functions, which operator new uses too. A block goes back to the heap that it
// came from, whichever side frees it.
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

void* allocate(std::size_t size, bool zeroed = false) {
  void* block = is_acting() ? heap_allocate(size, kPlainAlignment, zeroed) : nullptr;
  if (block != nullptr) return block;
  return zeroed ? __libc_calloc(1, size) : __libc_malloc(size);
}

void* allocate_aligned(std::size_t alignment, std::size_t size) {
  const bool is_ours = is_acting() && std::has_single_bit(alignment);
  void* block = is_ours ? heap_allocate(size, std::max(alignment, kPlainAlignment), false) : nullptr;
  return fill_stack(kShortCallBytes, block != nullptr ? block : __libc_memalign(alignment, size));
}

void release(void* block) {
  if (!heap_owns(block)) return __libc_free(block);
  if (is_acting()) count_call(Source::kFree);
  heap_free(block);
}

void* reallocate(void* block, std::size_t size) {
  if (block == nullptr) return allocate(size);
  if (!heap_owns(block)) return __libc_realloc(block, size);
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

SHIM_HOOK(void*, malloc, std::size_t size) { return fill_stack(kShortCallBytes, allocate(size)); }

SHIM_HOOK(void*, calloc, std::size_t count, std::size_t size) {
  return fill_stack(kShortCallBytes, allocate(total_bytes(count, size), true));
}

SHIM_HOOK(void*, realloc, void* block, std::size_t size) {
  return fill_stack(kShortCallBytes, reallocate(block, size));
}

SHIM_HOOK(void, free, void* block) {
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
