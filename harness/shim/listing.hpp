// What directory listings and walks of a tree share.
#pragma once

#include <cstdlib>

#include "shim/heap.hpp"
#include "shim/state.hpp"

namespace sametick::harness::shim {

// Counts a listing by this function. Call it before is_listed_before, which then keeps to that listing's
// order.
void begin_listing(const char* function);
bool is_listed_before(const char* a, const char* b);

// On the C library's heap, so that the simulation's own blocks do not move.
template <class Item>
Item* resized(Item* items, std::size_t count) {
  void* block = __libc_realloc(items, count * sizeof(Item));
  if (block == nullptr) std::abort();
  return static_cast<Item*>(block);
}

}  // namespace sametick::harness::shim
