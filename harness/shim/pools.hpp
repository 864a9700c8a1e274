// The blocks that an engine's own pools and arenas hand out.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sametick::harness::shim {

// From now on the live blocks are remembered, as they are before the harness attaches. That costs time.
void keep_pool_blocks();

// As list_live_blocks.
std::size_t list_pool_blocks(std::uint64_t* pairs, std::size_t most);

// For memory that is given back, with whatever blocks a pool had left in it.
void forget_pool_blocks(const void* memory, std::size_t size);

}  // namespace sametick::harness::shim
