/* Guards on the heap, and two ways to read memory that holds no value. Both are undefined behaviour on
 * purpose. No compiler warns, since the allocation and the read are ticks apart. */
#include "c_game.h"

enum { kGuards = 6 };

typedef struct Guard {
  uint64_t id;
  const struct Guard* leader;
  int32_t x;
  int32_t speed;
  int32_t fleeing;
} Guard;

typedef struct Patrol {
  int fixed;
  sametick_field x;
  sametick_phase roster, march;
  Dice dice;
  int32_t tick;
  Guard* guards[kGuards];
} Patrol;

static Guard* recruit(Patrol* patrol, int slot) {
  Guard* guard = malloc(sizeof *guard);
  guard->id = (uint64_t)slot + 1;
  guard->leader = NULL;
  guard->x = 1000 + roll_below(&patrol->dice, 1000);
  guard->speed = 1 + roll_below(&patrol->dice, 5);
  return patrol->guards[slot] = guard;
}

static void* setup(sametick_run* run, void* context) {
  (void)context;
  Patrol* patrol = calloc(1, sizeof *patrol);
  patrol->fixed = sametick_param_bool(run, "fixed", 0);
  patrol->x = declare_field(run, "Guard", "x", SAMETICK_I32);
  patrol->roster = declare_phase(run, "Roster");
  patrol->march = declare_phase(run, "March");
  patrol->dice.state = sametick_seed(run);
  for (int slot = 0; slot < kGuards - 1; ++slot) {
    Guard* guard = recruit(patrol, slot);
    guard->fleeing = 0;
    if (slot > 0) guard->leader = patrol->guards[0];
  }
  return patrol;
}

static void step(sametick_run* run, Patrol* patrol, void (*change_roster)(Patrol*)) {
  sametick_phase_begin(run, patrol->roster);
  if (++patrol->tick == 20) change_roster(patrol);
  sametick_phase_end(run);

  sametick_phase_begin(run, patrol->march);
  for (int slot = 0; slot < kGuards; ++slot) {
    Guard* guard = patrol->guards[slot];
    if (guard == NULL) continue;
    const int backwards = guard->fleeing || (guard->leader != NULL && guard->leader->x < guard->x);
    guard->x += backwards ? -guard->speed : guard->speed;
  }
  sametick_phase_end(run);
}

/* Set-up clears `fleeing` for the first guards. This later way of making one does not. */
static void reinforce(Patrol* patrol) {
  Guard* guard = recruit(patrol, kGuards - 1);
  if (patrol->fixed) guard->fleeing = 0;
}

/* The others go on following the dead leader. */
static void kill_leader(Patrol* patrol) {
  for (int slot = 1; patrol->fixed && slot < kGuards - 1; ++slot) patrol->guards[slot]->leader = NULL;
  free(patrol->guards[0]);
  patrol->guards[0] = NULL;
}

static void tick_with_reinforcement(sametick_run* run, void* self) { step(run, self, reinforce); }
static void tick_with_death(sametick_run* run, void* self) { step(run, self, kill_leader); }

static void show(sametick_state* state, void* self) {
  const Patrol* patrol = self;
  for (int slot = 0; slot < kGuards; ++slot) {
    const Guard* guard = patrol->guards[slot];
    if (guard != NULL) sametick_put_int(state, patrol->x, guard->id, guard->x);
  }
}

static void teardown(void* self) {
  Patrol* patrol = self;
  for (int slot = 0; slot < kGuards; ++slot) free(patrol->guards[slot]);
  free(patrol);
}

REGISTER(register_unset_flag, .name = "unset-flag", .summary = "an AI flag is never initialised",
         .setup = setup, .tick = tick_with_reinforcement, .show = show, .teardown = teardown)
REGISTER(register_freed_leader, .name = "freed-leader",
         .summary = "a field is read after its object is freed", .setup = setup, .tick = tick_with_death,
         .show = show, .teardown = teardown)
