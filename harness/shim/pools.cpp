// Stands in for the two functions by which an engine's allocator tells of its blocks. They get the fills that
// blocks of the heap get, but stay where the allocator puts them.
#include "shim/pools.hpp"

#include <search.h>

#include <algorithm>

#include "shim/heap.hpp"
#include "shim/stack.hpp"

namespace sametick::harness::shim {
namespace {

struct PoolBlock {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_chosen = false;  // By its site.
};

// A tree of blocks that do not overlap. So a block that becomes a pool itself gives way to those cut from it.
std::atomic<void*> pool_blocks = nullptr;
std::atomic<bool> keeps_pool_blocks = false;

// Blocks that overlap count as equal, so a search finds any block that lies in a range.
int compare_blocks(const void* first, const void* second) {
  const auto& a = *static_cast<const PoolBlock*>(first);
  const auto& b = *static_cast<const PoolBlock*>(second);
  return a.end <= b.begin ? -1 : b.end <= a.begin ? 1 : 0;
}

PoolBlock block_of(const void* memory, std::size_t size) {
  const auto begin = reinterpret_cast<std::uintptr_t>(memory);
  return {begin, begin + size};
}

// While the harness looks for the allocation that matters, only the blocks of the sites that it chose are
// filled.
bool fills_by_site() {
  return process.sites.only_count > 0 && (settings.fresh_fill != 0 || settings.freed_fill != 0);
}

// Takes the blocks that lie in this memory out of the tree, and gives the chosen ones `fill`, unless it is 0.
void remove_pool_blocks(const void* memory, std::size_t size, std::uint32_t fill) {
  if (pool_blocks == nullptr) return;
  const Unhooked unhooked;
  const PoolBlock range = block_of(memory, size);
  const Locked locked(notes_mutex);
  void* root = pool_blocks;
  while (void* node = tfind(&range, &root, compare_blocks)) {
    PoolBlock* block = *static_cast<PoolBlock**>(node);
    const std::uintptr_t begin = std::max(block->begin, range.begin);
    if (block->is_chosen && fill != 0)
      fill_chosen_block(reinterpret_cast<void*>(begin), std::min(block->end, range.end) - begin, fill);
    tdelete(block, &root, compare_blocks);
    __libc_free(block);
  }
  pool_blocks = root;
}

void remember_pool_block(const void* memory, std::size_t size, bool is_chosen) {
  forget_pool_blocks(memory, size);
  if (!is_chosen && !keeps_pool_blocks && !process.is_early) return;
  const Unhooked unhooked;
  auto* block = static_cast<PoolBlock*>(__libc_malloc(sizeof(PoolBlock)));
  if (block == nullptr) return;
  *block = block_of(memory, size);
  block->is_chosen = is_chosen;
  const Locked locked(notes_mutex);
  void* root = pool_blocks;
  tsearch(block, &root, compare_blocks);
  pool_blocks = root;
}

// Each thread counts for itself, so that one's timing does not change another's fills.
std::uint64_t next_chance() {
  static constinit thread_local std::uint64_t fills[2] = {};
  return scramble(++fills[is_aside() ? 1 : 0], this_thread.number);
}

[[gnu::noinline]] void hand_out(void* block, std::size_t size) {
  const bool is_chosen = fills_by_site() && !is_aside() && note_call(Source::kAllocation, kPoolAllocated);
  fill_whole_block(block, size, fills_by_site() ? 0 : settings.fresh_fill, next_chance());
  if (is_chosen && settings.freed_fill == 0) fill_chosen_block(block, size, settings.fresh_fill);
  remember_pool_block(block, size, is_chosen);
}

[[gnu::noinline]] void take_back(void* block, std::size_t size) {
  if (settings.freed_fill != 0 && !fills_by_site())
    fill_whole_block(block, size, settings.freed_fill, next_chance());
  remove_pool_blocks(block, size, settings.freed_fill);
}

}  // namespace

void keep_pool_blocks() { keeps_pool_blocks = true; }

void forget_pool_blocks(const void* memory, std::size_t size) { remove_pool_blocks(memory, size, 0); }

std::size_t list_pool_blocks(std::uint64_t* pairs, std::size_t most) {
  // twalk passes on no context.
  static std::uint64_t* next;
  static const std::uint64_t* end;
  const Locked locked(notes_mutex);
  next = pairs;
  end = pairs + 2 * most;
  twalk(pool_blocks, [](const void* node, VISIT visit, int /*depth*/) {
    if ((visit != postorder && visit != leaf) || next == end) return;
    const PoolBlock& block = **static_cast<const PoolBlock* const*>(node);
    *next++ = block.begin;
    *next++ = block.end - block.begin;
  });
  return static_cast<std::size_t>(next - pairs) / 2;
}

SHIM_HOOK(void, sametick_pool_allocated, void* block, std::size_t size) {
  if (block != nullptr && size > 0 && is_acting()) hand_out(block, size);
  fill_stack(kShortCallBytes);
}

SHIM_HOOK(void, sametick_pool_freed, void* block, std::size_t size) {
  if (block != nullptr && size > 0 && is_acting()) take_back(block, size);
  fill_stack(kShortCallBytes);
}

}  // namespace sametick::harness::shim
