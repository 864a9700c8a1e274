/* Blocks of one size, cut from a static array, with a free list. */
#include <stdlib.h>

#include "game.h"

static union {
  char bytes[1 << 16];
  long double alignment;
} zone;
static size_t used;
static void* free_list;

void* zone_allocate(size_t size) {
  void* block = free_list;
  if (block != NULL) {
    memcpy(&free_list, block, sizeof free_list);
  } else {
    if (size > sizeof zone - used) abort();
    block = zone.bytes + used;
    used += size;
  }
  sametick_pool_allocated(block, size);
  return block;
}

void zone_free(void* block, size_t size) {
  sametick_pool_freed(block, size);
  memcpy(block, &free_list, sizeof free_list);
  free_list = block;
}
