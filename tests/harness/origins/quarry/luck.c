/* A library without debug information, which reads the clock some calls deep. */
#include <time.h>

static __attribute__((noinline)) long luck_at(int depth) {
  const volatile long luck = depth == 0 ? (long)time(NULL) : luck_at(depth - 1);
  return luck;
}

long quarry_luck(void) { return luck_at(5); }
