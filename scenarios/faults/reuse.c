/* A race with a slow-motion effect. The effect's end tick is a static that a new match does not reset,
 * so the second match of a session begins in slow motion. */
#include "c_game.h"

enum { kCars = 4 };

static int32_t slow_motion_until;

typedef struct Track {
  int32_t tick;
  int32_t distance[kCars];
  Dice dice;
} Track;

typedef struct Race {
  sametick_field distance;
  sametick_phase drive;
  Track track;
} Race;

/* Has no padding, so it can be saved whole. */
typedef struct Save {
  uint64_t dice;
  int32_t tick, slow_motion_until;
  int32_t distance[kCars];
} Save;

static void* setup(sametick_run* run, void* context) {
  (void)context;
  Race* race = calloc(1, sizeof *race);
  race->distance = declare_field(run, "Car", "distance", SAMETICK_I32);
  race->drive = declare_phase(run, "Drive");
  race->track.dice.state = sametick_seed(run);
  if (sametick_param_bool(run, "fixed", 0)) slow_motion_until = 0;
  return race;
}

static void tick(sametick_run* run, void* self) {
  Race* race = self;
  Track* track = &race->track;
  sametick_phase_begin(run, race->drive);
  if (++track->tick % 40 == 12) slow_motion_until = track->tick + 15; /* The cars take a ramp. */
  for (int i = 0; i < kCars; ++i) {
    const int32_t speed = 20 + roll_below(&track->dice, 8);
    track->distance[i] += track->tick < slow_motion_until ? speed / 4 : speed;
  }
  sametick_phase_end(run);
}

static void show(sametick_state* state, void* self) {
  const Race* race = self;
  for (uint64_t i = 0; i < kCars; ++i) sametick_put_int(state, race->distance, i, race->track.distance[i]);
}

static void save(sametick_run* run, void* self) {
  const Track* track = &((Race*)self)->track;
  Save saved = {track->dice.state, track->tick, slow_motion_until, {0}};
  memcpy(saved.distance, track->distance, sizeof saved.distance);
  sametick_write_save(run, &saved, sizeof saved);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Save saved = {0};
  load_struct(run, &saved, sizeof saved, data, size);
  Track* track = &((Race*)self)->track;
  track->dice.state = saved.dice;
  track->tick = saved.tick;
  memcpy(track->distance, saved.distance, sizeof saved.distance);
  slow_motion_until = saved.slow_motion_until;
}

REGISTER(register_leftover_effect, .name = "leftover-effect", .summary = "an effect survives its match",
         .setup = setup, .tick = tick, .show = show, .teardown = free, .save = save, .load = load)
