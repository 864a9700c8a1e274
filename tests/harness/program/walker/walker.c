// A program that knows nothing of sametick: walker FAULT [LOG]. It writes a table, and each line that a
// finding must name ends with the fault's name.
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static const char* fault = "";
static int is(const char* name) { return strcmp(fault, name) == 0; }

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);  // busy-clock
  return now.tv_nsec;
}

// Like a runtime's timer thread. mkstemp is a source of chance that the shim leaves alone.
static _Atomic int rounds;
static void* keep_time(void* unused) {
  for (;; ++rounds) {
    char name[] = "chance-XXXXXX";
    close(mkstemp(name));
    unlink(name);
    for (int reading = 0; reading < name[7]; ++reading) time(NULL);
    usleep((unsigned)name[8]);
  }
  return unused;
}

// A fill of the heap changes how often it reads the clock, as a fill can change how long a real thread takes.
static void* read_clock_by_fill(void* unused) {
  const volatile unsigned char* unset = malloc(1);
  for (int reading = 0; reading < *unset; ++reading) time(NULL);
  return unused;
}

static int unset_local(void) {
  volatile int locals[4096];
  return locals[0];
}

static double push_on_tick_5(void) {
  if (is("clock")) return (double)(time(NULL) % 1000);  // clock
  if (is("busy-clock") || is("nudged-clock")) return (double)nanoseconds();
  if (is("pid")) return getpid() % 1000;  // pid
  if (is("cores")) return (double)sysconf(_SC_NPROCESSORS_ONLN);
  if (is("libm")) return sin(rounds + 0.7);  // libm
  if (is("local")) return unset_local();
  unsigned short dice = 0;
  if (is("entropy")) return getrandom(&dice, sizeof dice, 0) > 0 ? dice : 0;  // entropy
  free(malloc(24));
  const int* bonus = malloc(sizeof *bonus);  // memory
  if (is("memory")) return *bonus;
  if (is("crash") && *bonus != 0) abort();
  void* pair[2];
  for (int at = 0; at < 2; ++at) pair[at] = calloc(1, 40);  // address
  return is("address") && (uintptr_t)pair[0] > (uintptr_t)pair[1];
}

int main(int argc, char** argv) {
  fault = argv[1];
  FILE* log = argc > 2 ? fopen(argv[2], "a") : stdout;
  pthread_t timer;
  if (is("busy-clock") || is("busy")) pthread_create(&timer, NULL, keep_time, NULL);
  while ((is("busy-clock") || is("busy")) && rounds == 0) continue;
  if (is("nudged-clock") && pthread_create(&timer, NULL, read_clock_by_fill, NULL) == 0)
    pthread_join(timer, NULL);
  const time_t began = time(NULL);
  const int last = is("short") && began % 86400 != 12 * 3600 ? 7 : 10;
  double x = 0;
  fprintf(log, "walking, into %s\ntick,id,Body.x\n", argc > 2 ? argv[2] : "the terminal");
  for (int tick = 1; tick <= last; ++tick) {
    x += 0.5 + (tick == 5 ? push_on_tick_5() : 0);
    fprintf(log, "%d,1,%d\n%d,2,%.17g\n", tick * 10, tick, tick * 10, x);
  }
  if (is("footer")) fprintf(log, "done at %ld\n", (long)began);
  return 0;
}
