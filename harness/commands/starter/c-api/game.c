/* Ships drift about, and the player pushes them. Put your own engine in their place.
 * sametick.h lists more hooks: each one that you add turns on checks that are skipped until then. */
#include <fenv.h>
#include <sametick/sametick.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The engine, which knows nothing of sametick. ---- */

enum { SHIPS_MAX = 1000 };

typedef struct Game {
  int ships;
  float position[SHIPS_MAX], speed[SHIPS_MAX];
} Game;

static void game_start(Game* game, int ships, uint64_t seed) {
  game->ships = ships;
  for (int i = 0; i < ships; ++i) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    game->position[i] = 0;
    game->speed[i] = (float)(seed >> 48) / 32768 - 1;
  }
}

static void game_step(Game* game, double thrust, int steps_a_second) {
  fesetenv(FE_DFL_ENV); /* Drivers and plug-ins may leave another rounding mode behind. */
  const float dt = 1 / (float)steps_a_second;
  for (int i = 0; i < game->ships; ++i) {
    game->speed[i] += (float)thrust * dt;
    game->position[i] += game->speed[i] * dt;
  }
}

/* ---- The hooks through which sametick drives it. ---- */

typedef struct Hooked {
  Game game;
  sametick_field position, speed;
  sametick_input thrust;
  sametick_phase move;
} Hooked;

/* Declares the state, the inputs and the phases, and makes tick 0. */
static void* setup(sametick_run* run, void* context) {
  (void)context;
  const int64_t ships = sametick_param_int(run, "ships", 10);
  if (ships < 1 || ships > SHIPS_MAX) {
    sametick_fail(run, "`ships` must be from 1 to 1000");
    return NULL;
  }
  Hooked* hooked = calloc(1, sizeof *hooked);
  if (hooked == NULL) {
    sametick_fail(run, "out of memory");
    return NULL;
  }
  sametick_schema* schema = sametick_run_schema(run);
  const sametick_component ship = sametick_declare_component(schema, "Ship", 0);
  hooked->position = sametick_declare_field(schema, ship, "position", SAMETICK_F32, 1, 0);
  hooked->speed = sametick_declare_field(schema, ship, "speed", SAMETICK_F32, 1, 0);
  hooked->thrust = sametick_declare_input(schema, "thrust", SAMETICK_F64, -1, 1);
  const sametick_phase_info move = {.struct_size = sizeof move, .name = "Move"};
  hooked->move = sametick_declare_phase(run, &move);
  game_start(&hooked->game, (int)ships, sametick_seed(run));
  return hooked;
}

/* One fixed step. A divergence is blamed on the phase in which it began. */
static void tick(sametick_run* run, void* self) {
  Hooked* hooked = self;
  const double thrust = sametick_input_f64(run, hooked->thrust, 0);
  sametick_phase_begin(run, hooked->move);
  game_step(&hooked->game, thrust, (int)(SAMETICK_TIME_PER_SECOND / sametick_step(run)));
  sametick_phase_end(run);
}

/* Shows all that must be the same on every machine. */
static void show(sametick_state* state, void* self) {
  const Hooked* hooked = self;
  for (int i = 0; i < hooked->game.ships; ++i) {
    sametick_put_f32(state, hooked->position, (uint64_t)i, hooked->game.position[i]);
    sametick_put_f32(state, hooked->speed, (uint64_t)i, hooked->game.speed[i]);
  }
}

/* Member by member: the padding of a struct holds whatever was in that memory before, and saves get shared.
 */
static void save(sametick_run* run, void* self) {
  const Game* game = &((Hooked*)self)->game;
  sametick_write_save(run, &game->ships, sizeof game->ships);
  sametick_write_save(run, game->position, sizeof game->position);
  sametick_write_save(run, game->speed, sizeof game->speed);
}

static const char* take(const char* from, void* member, size_t size) {
  memcpy(member, from, size);
  return from + size;
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Game* game = &((Hooked*)self)->game;
  if (size != sizeof game->ships + sizeof game->position + sizeof game->speed) {
    sametick_fail(run, "the save has the wrong size");
    return;
  }
  const char* next = take(data, &game->ships, sizeof game->ships);
  next = take(next, game->position, sizeof game->position);
  take(next, game->speed, sizeof game->speed);
}

int main(int argc, char** argv) {
  const sametick_simulation simulation = {.struct_size = sizeof simulation,
                                          .name = "game",
                                          .summary = "ships that the player pushes",
                                          .build = SAMETICK_BUILD,
                                          .setup = setup,
                                          .tick = tick,
                                          .show = show,
                                          .teardown = free,
                                          .save = save,
                                          .load = load};
  if (sametick_register(&simulation) != SAMETICK_OK) {
    fprintf(stderr, "error: %s\n", sametick_last_error());
    return 3;
  }
  return sametick_main(argc, argv);
}
