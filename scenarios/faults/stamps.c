/* An engine that tells the harness which pages it wrote. Shopping stamps the wallets' page, and payday does
 * not, so a digest that relies on stamps misses the pay until the next purchase. */
#include "c_game.h"

enum { kPlayers = 4 };

typedef struct Town {
  int fixed;
  sametick_component wallet;
  sametick_phase shop, payday;
  int32_t tick;
  int32_t coins[kPlayers];
  uint64_t changed_pages;
} Town;

static void* setup(sametick_run* run, void* context) {
  (void)context;
  Town* town = calloc(1, sizeof *town);
  town->fixed = sametick_param_bool(run, "fixed", 0);
  town->wallet = sametick_declare_component(sametick_run_schema(run), "Wallet", 0);
  declare_field(run, "Wallet", "coins", SAMETICK_I32);
  town->shop = declare_phase(run, "Shop");
  town->payday = declare_phase(run, "Payday");
  Dice dice = {sametick_seed(run)};
  for (int i = 0; i < kPlayers; ++i) town->coins[i] = roll_below(&dice, 100);
  town->changed_pages = 1;
  return town;
}

static void tick(sametick_run* run, void* self) {
  Town* town = self;
  town->changed_pages = 0;
  sametick_phase_begin(run, town->shop);
  if (++town->tick % 7 == 0) {
    --town->coins[town->tick % kPlayers];
    town->changed_pages = 1;
  }
  sametick_phase_end(run);
  sametick_phase_begin(run, town->payday);
  if (town->tick % 25 == 0) {
    for (int i = 0; i < kPlayers; ++i) town->coins[i] += 10;
    if (town->fixed) town->changed_pages = 1;
  }
  sametick_phase_end(run);
}

static void show(sametick_state* state, void* self) {
  const Town* town = self;
  const sametick_column coins = {.data = town->coins, .stride = sizeof town->coins[0]};
  const sametick_table table = {.struct_size = sizeof table,
                                .component = town->wallet,
                                .rows = kPlayers,
                                .columns = &coins,
                                .column_count = 1,
                                .changed_pages = &town->changed_pages};
  sametick_put_table(state, &table);
}

REGISTER(register_unstamped_write, .name = "unstamped-write", .summary = "a write escapes its page's stamp",
         .setup = setup, .tick = tick, .show = show, .teardown = free)
