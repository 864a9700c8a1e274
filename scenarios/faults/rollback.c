/* A fighting game in which each special move can be used once a round.
 * Loading marks the moves that the save lists as used, and forgets to clear the others. That is harmless
 * in a fresh process. After a rollback, a move that was only predicted stays used. */
#include "c_game.h"

enum { kFighters = 2, kMoves = 3 };

typedef struct Round {
  int32_t hp[kFighters];
  int32_t stamina[kFighters];
  uint32_t move_used[kFighters][kMoves];
} Round;

typedef struct Fight {
  int fixed;
  sametick_field hp, stamina;
  sametick_input special;
  sametick_phase attack;
  Round round;
} Fight;

static void* setup(sametick_run* run, void* context) {
  (void)context;
  Fight* fight = calloc(1, sizeof *fight);
  fight->fixed = sametick_param_bool(run, "fixed", 0);
  fight->hp = declare_field(run, "Fighter", "hp", SAMETICK_I32);
  fight->stamina = declare_field(run, "Fighter", "stamina", SAMETICK_I32);
  fight->special = sametick_declare_input(sametick_run_schema(run), "special", SAMETICK_I64, 0, kMoves);
  sametick_declare_players(sametick_run_schema(run), kFighters);
  fight->attack = declare_phase(run, "Attack");
  Dice dice = {sametick_seed(run)};
  for (int i = 0; i < kFighters; ++i) fight->round.hp[i] = 200 + roll_below(&dice, 50);
  return fight;
}

static void tick(sametick_run* run, void* self) {
  Fight* fight = self;
  Round* round = &fight->round;
  sametick_phase_begin(run, fight->attack);
  for (uint32_t player = 0; player < kFighters; ++player) {
    const int64_t move = sametick_input_int(run, fight->special, player) - 1;
    ++round->stamina[player];
    if (move < 0 || move >= kMoves || round->move_used[player][move]) continue;
    round->move_used[player][move] = 1;
    round->hp[1 - player] -= 20 + 10 * (int32_t)move;
  }
  sametick_phase_end(run);
}

static void show(sametick_state* state, void* self) {
  const Fight* fight = self;
  for (uint64_t i = 0; i < kFighters; ++i) {
    sametick_put_int(state, fight->hp, i, fight->round.hp[i]);
    sametick_put_int(state, fight->stamina, i, fight->round.stamina[i]);
  }
}

static void save(sametick_run* run, void* self) {
  sametick_write_save(run, &((Fight*)self)->round, sizeof(Round));
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  Fight* fight = self;
  Round saved = {0};
  load_struct(run, &saved, sizeof saved, data, size);
  if (fight->fixed) memset(fight->round.move_used, 0, sizeof fight->round.move_used);
  for (int i = 0; i < kFighters; ++i) {
    fight->round.hp[i] = saved.hp[i];
    fight->round.stamina[i] = saved.stamina[i];
    for (int move = 0; move < kMoves; ++move) {
      if (saved.move_used[i][move]) fight->round.move_used[i][move] = 1;
    }
  }
}

REGISTER(register_used_moves, .name = "used-moves", .summary = "flags outlive a rollback", .setup = setup,
         .tick = tick, .show = show, .teardown = free, .save = save, .load = load)
