/* A game with an allocator of its own, as one that links jemalloc or mimalloc has. */
#include <stddef.h>

void* __libc_malloc(size_t size);
void* malloc(size_t size) { return __libc_malloc(size); }
