/* Boats that sail in circles, with two faults that matter only between machines: the platform's sine and
 * cosine, and a rounding mode that other code, such as a graphics or audio driver, left behind. */
#include <fenv.h>
#include <math.h>

#include "c_game.h"

enum { kBoats = 8 };

typedef struct Boat {
  float x, y, heading, rudder;
} Boat;

typedef struct Regatta {
  int calls_libm, resets_rounding;
  float flag_angle; /* Only drawn, so the platform's sine may set it. */
  sametick_field x, y, heading;
  sametick_phase sail;
  Boat boats[kBoats];
} Regatta;

static Regatta* launch(sametick_run* run, int calls_libm, int resets_rounding) {
  Regatta* regatta = calloc(1, sizeof *regatta);
  regatta->calls_libm = calls_libm;
  regatta->resets_rounding = resets_rounding;
  regatta->x = declare_field(run, "Boat", "x", SAMETICK_F32);
  regatta->y = declare_field(run, "Boat", "y", SAMETICK_F32);
  regatta->heading = declare_field(run, "Boat", "heading", SAMETICK_F32);
  regatta->sail = declare_phase(run, "Sail");
  Dice dice = {sametick_seed(run)};
  for (int i = 0; i < kBoats; ++i) {
    regatta->boats[i].x = roll_between(&dice, -50, 50);
    regatta->boats[i].y = roll_between(&dice, -50, 50);
    regatta->boats[i].rudder = roll_between(&dice, 0.005F, 0.02F);
  }
  return regatta;
}

static void* setup_with_libm(sametick_run* run, void* context) {
  (void)context;
  return launch(run, !sametick_param_bool(run, "fixed", 0), 1);
}

static void* setup_without_reset(sametick_run* run, void* context) {
  (void)context;
  return launch(run, 0, sametick_param_bool(run, "fixed", 0));
}

/* Bhaskara's approximation, for -pi to pi: rough, but made of operations that are the same everywhere. */
static float own_sine(float angle) {
  const float arch = fabsf(angle) * (3.14159265F - fabsf(angle));
  return copysignf(16 * arch / (49.348022F - 4 * arch), angle);
}

static void tick(sametick_run* run, void* self) {
  Regatta* regatta = self;
  if (regatta->resets_rounding) fesetenv(FE_DFL_ENV);
  sametick_phase_begin(run, regatta->sail);
  for (Boat* boat = regatta->boats; boat < regatta->boats + kBoats; ++boat) {
    boat->heading += boat->rudder;
    if (boat->heading > 3.14159265F) boat->heading -= 6.2831853F;
    if (regatta->calls_libm) {
      boat->x += 0.1F * cosf(boat->heading);
      boat->y += 0.1F * sinf(boat->heading);
    } else {
      boat->x += 0.1F * own_sine(1.57079633F - fabsf(boat->heading));
      boat->y += 0.1F * own_sine(boat->heading);
    }
  }
  regatta->flag_angle = sinf(regatta->boats[0].heading);
  sametick_phase_end(run);
}

static void show(sametick_state* state, void* self) {
  const Regatta* regatta = self;
  for (uint64_t i = 0; i < kBoats; ++i) {
    sametick_put_f32(state, regatta->x, i, regatta->boats[i].x);
    sametick_put_f32(state, regatta->y, i, regatta->boats[i].y);
    sametick_put_f32(state, regatta->heading, i, regatta->boats[i].heading);
  }
}

static void save(sametick_run* run, void* self) {
  const Regatta* regatta = self;
  sametick_write_save(run, regatta->boats, sizeof regatta->boats);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Regatta* regatta = self;
  load_struct(run, regatta->boats, sizeof regatta->boats, data, size);
}

REGISTER(register_platform_sine, .name = "platform-sine",
         .summary = "glue code calls the platform's sin and cos", .setup = setup_with_libm, .tick = tick,
         .show = show, .teardown = free, .save = save, .load = load)
REGISTER(register_rounding_mode, .name = "rounding-mode", .summary = "the rounding mode is never reset",
         .setup = setup_without_reset, .tick = tick, .show = show, .teardown = free, .save = save,
         .load = load)
