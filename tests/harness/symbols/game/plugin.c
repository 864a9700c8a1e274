#include <time.h>

long plugin_entry(void);

/* A stripped copy has a symbol only for plugin_entry. */
__attribute__((noinline)) static long hidden_reading(void);

long plugin_entry(void) { return hidden_reading() + 1; }

static long hidden_reading(void) { return (long)time(0) + 1; /* Mark: plugin */ }
