// The simulation's heap: its addresses and contents depend only on the settings, and on what the simulation
// itself has allocated.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace sametick::harness::shim {

constexpr std::size_t kPlainAlignment = 16;

// A copy on the C library's heap, so that the simulation's own blocks do not move.
char* copy_off_heap(const char* text);

// Writes the fill of new blocks to one that another allocator gave out.
void fill_foreign_block(void* block, std::size_t size);

// Writes a fill of settings.hpp. `chance` decides the numbers of a varying one.
void fill_whole_block(void* block, std::size_t size, std::uint32_t fill, std::uint64_t chance);
// Numbers a fill of a block from a chosen site, and writes what the run's FillChoice leaves of it.
void fill_chosen_block(void* block, std::size_t size, std::uint32_t fill);

// Null if the heap has no room, and the C library must serve.
void* heap_allocate(std::size_t size, std::size_t alignment, bool zeroed);
// These take only blocks that the heap owns, and abort the process if the block is not live.
void heap_free(void* block);
// False if the block has to move.
bool heap_resize(void* block, std::size_t size);
std::size_t heap_size_of(void* block);

// For any pointer.
bool heap_owns(const void* block);

// Writes the address and the size of up to `most` blocks, and returns how many. Those of the engine's pools
// are among them, and may lie inside a block of the heap.
std::size_t list_live_blocks(std::uint64_t* pairs, std::size_t most);

// Counts the blocks in quarantine that were written to after they were freed.
void look_for_stale_writes();

// Where to ask for a mapping whose place the simulation leaves to the system.
void* place_for_mapping(std::size_t size);
bool is_place_for_mappings(std::uintptr_t address);

// Around fork.
void lock_heap();
void unlock_heap();

}  // namespace sametick::harness::shim
