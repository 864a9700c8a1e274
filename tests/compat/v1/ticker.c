/* A C program as it was written against version 1: driven by the harness, or `play TRACE` for a ring dump. */
#include <sametick/sametick.h>
#include <string.h>

enum { kCounters = 3 };

typedef struct Game {
  uint32_t values[kCounters];
  sametick_field value;
  sametick_input bump;
  sametick_phase count;
} Game;

static void begin(Game* game, sametick_schema* schema, uint64_t seed) {
  const sametick_component counter = sametick_declare_component(schema, "Counter", 0);
  game->value = sametick_declare_field(schema, counter, "value", SAMETICK_U32, 1, 0);
  game->bump = sametick_declare_input(schema, "bump", SAMETICK_I64, 0, 9);
  for (uint32_t id = 0; id < kCounters; ++id) game->values[id] = (uint32_t)seed + id;
}

static void step(Game* game, int64_t bump) {
  for (uint32_t id = 0; id < kCounters; ++id)
    game->values[id] = game->values[id] * 69069U + (uint32_t)bump + 1;
}

static void show(sametick_state* state, void* self) {
  const Game* game = self;
  for (uint32_t id = 0; id < kCounters; ++id) sametick_put_uint(state, game->value, id, game->values[id]);
}

static void* setup(sametick_run* run, void* context) {
  const sametick_phase_info count = {.struct_size = sizeof count, .name = "Count", .writes = "Counter"};
  Game* game = context;
  begin(game, sametick_run_schema(run), sametick_seed(run));
  game->count = sametick_declare_phase(run, &count);
  return game;
}

static void tick(sametick_run* run, void* self) {
  Game* game = self;
  sametick_phase_begin(run, game->count);
  step(game, sametick_input_int(run, game->bump, 0));
  sametick_phase_end(run);
}

static void save(sametick_run* run, void* self) {
  const Game* game = self;
  sametick_write_save(run, game->values, sizeof game->values);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Game* game = self;
  if (size == sizeof game->values) {
    memcpy(game->values, data, size);
  } else {
    sametick_fail(run, "the save has another size");
  }
}

static int play(Game* game, const char* path) {
  const sametick_recorder_options options = {
      .struct_size = sizeof options, .simulation = "ticker", .ring_bytes = 16384, .seed = 7};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  begin(game, sametick_recorder_schema(recorder), options.seed);
  for (int64_t now = 0; now <= 2000; ++now) {
    if (now > 0) step(game, now % 10);
    show(sametick_recorder_begin(recorder, (uint64_t)now), game);
    sametick_recorder_input_int(recorder, game->bump, 0, now % 10);
    if (sametick_recorder_wants_save(recorder))
      sametick_recorder_write_save(recorder, game->values, sizeof game->values);
    sametick_recorder_end(recorder, NULL);
  }
  const sametick_status dumped = sametick_recorder_dump(recorder, path);
  return sametick_recorder_close(recorder) == SAMETICK_OK && dumped == SAMETICK_OK ? 0 : 1;
}

int main(int argc, char** argv) {
  static Game game;
  const sametick_simulation ticker = {.struct_size = sizeof ticker,
                                      .name = "ticker",
                                      .context = &game,
                                      .build = SAMETICK_BUILD,
                                      .setup = setup,
                                      .tick = tick,
                                      .show = show,
                                      .save = save,
                                      .load = load};
  sametick_register(&ticker);
  return argc == 3 && strcmp(argv[1], "play") == 0 ? play(&game, argv[2]) : sametick_main(argc, argv);
}
