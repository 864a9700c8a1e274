/* A game with a loop that never returns and an arena on the heap. The parameter `habits` chooses its
 * mistakes. With MILL_RESTARTS in the environment it has a teardown hook, and with MILL_IS_OLD a struct of
 * the first release. */
#include <pthread.h>
#include <sametick/sametick.h>
#include <stdlib.h>

typedef struct Sack {
  int32_t weight;
  int32_t spilled;
} Sack;

typedef struct Mill {
  int32_t tick;
  int32_t flour;
  float wind;
} Mill;

enum { kArenaBytes = 256 };

static Mill mill;
static const char* habits;
static int32_t gear; /* From the seed. */
static int32_t stones;
static int32_t worn; /* Never saved. */
static char* arena;
static size_t arena_used;
static Sack* sack;
static sametick_layout layout;

static int has(const char* habit) { return strstr(habits, habit) != NULL; }

static void* take_from_arena(size_t size) {
  void* block = arena + arena_used;
  arena_used += size;
  if (!has("silent")) sametick_pool_allocated(block, size);
  return block;
}

static void grind(void) {
  const Sack* last = sack;
  if (!has("silent")) sametick_pool_freed(arena, arena_used);
  arena_used = 0;
  if (has("stale") && last != NULL) mill.flour += last->weight;
  take_from_arena(16);
  sack = take_from_arena(sizeof *sack); /* allocates the sack */
  sack->weight = gear + stones;
  if (!has("unset")) sack->spilled = 0;
  mill.flour += sack->weight - (sack->spilled & 1) + (has("wears") ? worn++ : 0);
  mill.wind += 0.1F * (float)++mill.tick;
}

__attribute__((noinline)) static void read_unset_local(void) {
  int32_t locals[2048];
  int32_t* volatile place = locals;
  mill.flour += place[100] & 1;
}

static void* tick_elsewhere(void* run) {
  for (;;) sametick_next_tick(run);
  return NULL;
}

static void keep_time(sametick_run* run) {
  for (int64_t backlog = 0;;) {
    backlog += sametick_next_frame(run);
    if (has("per-frame")) ++mill.flour;
    for (; backlog >= sametick_step(run) && sametick_tick_begin(run); backlog -= sametick_step(run)) {
      grind();
      sametick_tick_end(run);
    }
    if (has("both")) sametick_next_tick(run);
  }
}

static void* setup(sametick_run* run, void* context) {
  static const sametick_member members[] = {SAMETICK_MEMBER(Mill, tick, SAMETICK_I32, 0),
                                            SAMETICK_MEMBER(Mill, flour, SAMETICK_I32, 0),
                                            SAMETICK_MEMBER(Mill, wind, SAMETICK_F32, 0)};
  sametick_schema* schema = sametick_run_schema(run);
  layout = sametick_declare_members(schema, sametick_declare_component(schema, "Mill", 0), members, 3);
  habits = sametick_param_text(run, "habits", "");
  stones = (int32_t)sametick_param_int(run, "stones", 1);
  if (stones < 1) sametick_refuse_param(run, "stones", "must be above 0");
  if (sametick_param_bool(run, "loft", 0)) sametick_declare_component(schema, "Loft", 0);
  if (has("complete"))
    sametick_declare_complete_saves(run, has("misspelt") ? "habit"
                                         : has("shares") ? "habits, stones"
                                                         : "habits");
  gear = (int32_t)sametick_seed(run);
  if (!has("lingers")) mill = (Mill){0, 0, 0};
  free(arena);
  arena = calloc(1, kArenaBytes);
  arena_used = 0;
  sack = NULL;
  return context;
}

static void loop(sametick_run* run, void* self) {
  (void)self;
  if (has("idle")) return;
  if (has("frames")) keep_time(run);
  if (has("thread")) {
    pthread_t thread;
    pthread_create(&thread, NULL, tick_elsewhere, run);
    pthread_join(thread, NULL);
  }
  void* volatile only_on_this_stack = malloc(10);
  while (!has("quits") || mill.tick < 5) {
    sametick_next_tick(run);
    if (has("local")) read_unset_local();
    grind();
  }
  free(only_on_this_stack);
}

static void tick(sametick_run* run, void* self) {
  (void)self;
  if (has("stray")) sametick_next_tick(run);
  if (has("hasty")) sametick_postpone_save(run);
  grind();
}

static void show(sametick_state* state, void* self) {
  (void)self;
  sametick_put_members(state, layout, 1, &mill);
}

static void save(sametick_run* run, void* self) {
  (void)self;
  const int32_t settings[] = {gear, stones};
  if (has("never") || (has("rarely") && mill.tick != 17) || (has("at-first") && mill.tick > 0)) {
    sametick_write_save(run, "half", 4);
    sametick_postpone_save(run);
    return;
  }
  sametick_write_save(run, &mill, sizeof mill);
  sametick_write_save(run, settings, sizeof settings);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  (void)self;
  int32_t settings[2];
  if (size != sizeof mill + sizeof settings) abort();
  memcpy(&mill, data, sizeof mill);
  memcpy(settings, (const char*)data + sizeof mill, sizeof settings);
  gear = has("asks-seed") ? (int32_t)sametick_seed(run) : settings[0];
  if (!has("keeps-stones")) stones = settings[1];
}

static void teardown(void* self) { (void)self; }

int main(int argc, char** argv) {
  sametick_next_tick(NULL);
  sametick_simulation hooks = {.struct_size = sizeof hooks,
                               .name = "mill",
                               .setup = setup,
                               .tick = tick,
                               .show = show,
                               .save = save,
                               .load = load,
                               .loop = loop};
  if (getenv("MILL_RESTARTS") != NULL) hooks.teardown = teardown;
  if (getenv("MILL_IS_OLD") != NULL) hooks.struct_size = offsetof(sametick_simulation, loop);
  sametick_register(&hooks);
  return sametick_main(argc, argv);
}
