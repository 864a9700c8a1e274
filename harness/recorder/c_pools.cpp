// In a check, the shim stands in for these functions: see shim/pools.cpp.
#include <sametick/sametick.h>

void sametick_pool_allocated(void* /*block*/, size_t /*size*/) {}

void sametick_pool_freed(void* /*block*/, size_t /*size*/) {}
