/* A sum that grows on every tick. The parameter `habits` lists what else it does, faulty or harmless. */
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sametick/sametick.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifndef BEADS
#define BEADS 1
#endif

typedef struct {
  int64_t tick;
  uint64_t sum;
  uint64_t owed; /* Saved, but not shown. */
} Saved;

typedef struct {
  Saved saved;
  sametick_field sum;
  sametick_field ratio;
  const char* habits;
  int64_t when;
  int* fuse; /* Not saved. */
  int tape;
  int events;
  int loads;
} Abacus;

static int static_fuse;
static int matches_played;

static int has(const Abacus* abacus, const char* habit) { return strstr(abacus->habits, habit) != NULL; }

static void* idle(void* unused) {
  pause();
  return unused;
}

static void* setup(sametick_run* run, void* context) {
  (void)context;
  sametick_schema* schema = sametick_run_schema(run);
  const sametick_component beads = sametick_declare_component(schema, "Beads", 0);
  Abacus* abacus = calloc(1, sizeof *abacus);
  abacus->sum = sametick_declare_field(schema, beads, "sum", SAMETICK_U64, 1, 0);
  abacus->ratio = sametick_declare_field(schema, beads, "ratio", SAMETICK_F64, 1, 0);
  abacus->habits = sametick_param_text(run, "habits", "");
  abacus->when = sametick_param_int(run, "when", 40);
  abacus->fuse = has(abacus, "maps-shared")
                     ? mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                     : &static_fuse;
  *abacus->fuse = 0;
  abacus->tape = has(abacus, "reads-tape") ? open("tape", O_RDONLY) : -1;
  if (has(abacus, "has-thread")) {
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
  }
  if (has(abacus, "tires") && ++matches_played > 3) abacus->saved.sum = 1;
  if (has(abacus, "counts-setups")) {
    FILE* file = fopen("setups", "a");
    fputc('.', file);
    fclose(file);
  }
  if (has(abacus, "sets-up-slowly")) {
    for (volatile long work = 0; work < 30000000; ++work) {
    }
  }
  return abacus;
}

static void fork_and_wait(void (*end)(void)) {
  const pid_t child = fork();
  if (child == 0) end();
  waitpid(child, NULL, 0);
}

static void exit_well(void) { exit(0); }

/* Computes for so long by the process's own clock, however little of a core it gets. */
static void compute(double seconds) {
  const clock_t start = clock();
  while ((double)(clock() - start) < seconds * CLOCKS_PER_SEC) {
  }
}

static void act_once(Abacus* abacus) {
  if (has(abacus, "quits")) _exit(1);
  if (has(abacus, "is-killed")) raise(SIGKILL);
  if (has(abacus, "forks")) {
    fork_and_wait(exit_well);
    fork_and_wait(abort);
  }
  if (has(abacus, "overflows")) {
    volatile int most = INT32_MAX;
    abacus->saved.sum += (uint64_t)(most + 1);
  }
  if (has(abacus, "prints-script-error")) fputs("ai.lua:3:7: runtime error: no target\n", stderr);
  if (has(abacus, "needs-two")) {
    /* Only on another date, and with another number of cores. */
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    abacus->saved.sum += time(NULL) > 1750000000 && cores != 4;
  }
  if (has(abacus, "ponders")) compute(0.3);
  if (has(abacus, "spins")) compute(1e9);
  if (has(abacus, "fuse")) *abacus->fuse += 4;
}

static void tick(sametick_run* run, void* self) {
  (void)run;
  Abacus* abacus = self;
  Saved* saved = &abacus->saved;
  abacus->events = 1;
  ++saved->tick;
  if (has(abacus, "stands-still")) return;
  saved->sum += (uint64_t)saved->tick * BEADS;
  if (*abacus->fuse == 1) ++*(has(abacus, "pays-late") ? &saved->owed : &saved->sum);
  if (*abacus->fuse > 0) --*abacus->fuse;
  if (saved->tick == abacus->when + 500) saved->sum += saved->owed;
  if (saved->tick == abacus->when) act_once(abacus);
  if (has(abacus, "takes-sine")) saved->sum += (uint64_t)(1e17 * (1 + sin((double)saved->tick)));
  unsigned char mark = 0;
  /* It reads on from wherever the file is, but only for a few ticks. */
  if (abacus->tape >= 0 && saved->tick >= abacus->when && saved->tick < abacus->when + 5 &&
      read(abacus->tape, &mark, 1) == 1) {
    saved->sum += mark;
  }
}

static void show(sametick_state* state, void* self) {
  Abacus* abacus = self;
  const int is_now = abacus->saved.tick == abacus->when;
  if (has(abacus, "rounds-when-shown") && is_now) abacus->saved.sum |= 1024;
  if (has(abacus, "counts-when-shown")) ++abacus->saved.sum;
  sametick_put_uint(state, abacus->sum, 1, abacus->saved.sum);
  sametick_put_f64(state, abacus->ratio, 1,
                   has(abacus, "drains-when-shown")   ? (double)abacus->events
                   : has(abacus, "divides") && is_now ? (double)NAN
                                                      : 0);
  abacus->events = 0;
}

static void save(sametick_run* run, void* self) {
  sametick_write_save(run, &((Abacus*)self)->saved, sizeof(Saved));
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  (void)run;
  Abacus* abacus = self;
  memcpy(&abacus->saved, data, size);
  if (has(abacus, "loads-once") && ++abacus->loads > 1) abort();
}

static void teardown(void* self) {
  const Abacus* abacus = self;
  if (has(abacus, "always-dies-at-the-end") || (has(abacus, "dies-after-playing") && abacus->saved.tick > 0))
    abort();
  free(self);
}

void register_abacus(void);
void register_abacus(void) {
  const sametick_simulation abacus = {.struct_size = sizeof abacus,
                                      .name = "abacus",
                                      .setup = setup,
                                      .tick = tick,
                                      .show = show,
                                      .teardown = teardown,
                                      .save = save,
                                      .load = load};
  sametick_register(&abacus);
}

#if defined(DROPS_ARGUMENTS)
int main(void) {
  char* words[] = {"abacus", "verify", "--checks", "repeat,clock", NULL};
  register_abacus();
  const int first = sametick_main(4, words);
  return first + sametick_main(4, words);
}
#elif defined(WANDERS)
/* Its first argument is a folder to go to. */
int main(int argc, char** argv) {
  if (argc < 2 || chdir(argv[1]) != 0) return 9;
  register_abacus();
  return sametick_main(argc - 1, argv + 1);
}
#elif !defined(NO_MAIN)
int main(int argc, char** argv) {
  register_abacus();
  return sametick_main(argc, argv);
}
#endif
