/* An engine in strict C99, with every shape of state. The parameter `mistake` makes it misuse the API, and
 * TOWN_ variables in the environment change its program. */
#include <sametick/sametick.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HOUSES = 3 };
enum { GOLD, ROOMS, NAME, DEED, DAY }; /* The fields' handles. */

typedef struct house {
  uint64_t id;
  int32_t gold;
  float rooms[2];
  sametick_span name;
  sametick_span deed;
} house;

typedef struct town {
  house houses[HOUSES];
  uint32_t day;
  const char* mistake;
  int by_columns;
  sametick_input gift;
  sametick_phase trade;
  sametick_schema* schema;
} town;

static int makes(const town* self, const char* mistake) {
  return self->day == 3 && strcmp(self->mistake, mistake) == 0;
}

static void chatter(void) {
  static const char noise[] = "\x89sametick\r\n\x1a\n\0\xff\x01 and no end of line";
  if (getenv("TOWN_CHATTERS") == NULL) return;
  fwrite(noise, 1, sizeof noise, stdout);
  fflush(stdout);
  fwrite(noise, 1, sizeof noise, stdout);
  fwrite(noise, 1, sizeof noise, stderr);
}

static void* setup(sametick_run* run, void* context) {
  static const house houses[HOUSES] = {{UINT64_MAX, 10, {1, 2}, {"mill", 4}, {"\0\1", 2}},
                                       {7, 20, {3, 4}, {"inn", 3}, {NULL, 0}},
                                       {UINT64_C(1) << 40, 30, {5, 6}, {"", 0}, {"\xff", 1}}};
  town* self = context;
  sametick_schema* schema = self->schema = sametick_run_schema(run);
  const sametick_component component = sametick_declare_component(schema, "House", 0);
  sametick_phase_info phase = {.struct_size = sizeof phase, .name = "Trade"};
  memcpy(self->houses, houses, sizeof houses);
  self->day = 0;
  self->mistake = sametick_param_text(run, "mistake", "");
  self->by_columns = getenv("TOWN_BY_COLUMNS") != NULL;
  sametick_declare_field(schema, component, "gold", SAMETICK_I32, 1, 0);
  sametick_declare_field(schema, component, "rooms", SAMETICK_F32, 2, 0);
  sametick_declare_field(schema, component, "name", SAMETICK_TEXT, SAMETICK_VARIABLE, 0);
  sametick_declare_field(schema, component, "deed", SAMETICK_BYTES, SAMETICK_VARIABLE, 0);
  sametick_declare_field(schema, sametick_declare_component(schema, "Calendar", SAMETICK_GLOBAL), "day",
                         SAMETICK_U32, 1, 0);
  self->gift = sametick_declare_input(schema, "gift", SAMETICK_BYTES, 0, 0);
  if (strcmp(self->mistake, "phase flag") == 0) phase.flags = 1U << 20;
  if (strcmp(self->mistake, "phase size") == 0) phase.struct_size = 0;
  self->trade = sametick_declare_phase(run, &phase);
  chatter();
  return self;
}

static void tick(sametick_run* run, void* context) {
  town* self = context;
  ++self->day;
  sametick_phase_begin(run, makes(self, "phase handle") ? 9 : self->trade);
  for (int i = 0; i < HOUSES; ++i)
    self->houses[i].gold += 1 + (int32_t)sametick_input_bytes(run, self->gift, 0).count;
  if (self->day == 4 && getenv("TOWN_RENAMES") != NULL) self->houses[1].name.items = "ink";
  if (!makes(self, "open phase")) sametick_phase_end(run);
  chatter();
  if (makes(self, "input type")) sametick_input_f64(run, self->gift, 0);
  if (makes(self, "input player")) sametick_input_bytes(run, self->gift, 1);
  if (makes(self, "late param")) sametick_param_int(run, "late", 0);
  if (makes(self, "stray save")) sametick_write_save(run, "", 0);
  if (makes(self, "stray tick")) sametick_tick_begin(run);
  if (makes(self, "own reason")) sametick_fail(run, "the well is dry");
  if (makes(self, "duplicate id")) self->houses[0].id = self->houses[1].id;
}

static void show_columns(sametick_state* state, const town* self) {
  const house* first = self->houses;
  const size_t stride = makes(self, "column layout") ? 1 : sizeof *first;
  const sametick_column columns[] = {{&first->gold, stride, 0, 0},
                                     {first->rooms, stride, 0, 0},
                                     {&first->name, stride, 0, 0},
                                     {&first->deed, stride, 0, 0}};
  const sametick_table table = {sizeof table, 0, HOUSES, columns, 4, &first->id, sizeof *first};
  sametick_put_table(state, &table);
}

static void show(sametick_state* state, void* context) {
  const town* self = context;
  chatter();
  if (makes(self, "field type")) sametick_declare_field(self->schema, 0, "gold", SAMETICK_F32, 1, 0);
  sametick_put_uint(state, DAY, 0, self->day);
  if (self->by_columns || makes(self, "column layout")) {
    show_columns(state, self);
    return;
  }
  for (const house* each = self->houses; each < self->houses + HOUSES; ++each) {
    sametick_put_int(state, GOLD, each->id, each->gold);
    sametick_put_items(state, ROOMS, each->id, each->rooms, 2);
    sametick_put_items(state, NAME, each->id, each->name.items, each->name.count);
    sametick_put_items(state, DEED, each->id, each->deed.items, each->deed.count);
  }
}

int main(int argc, char** argv) {
  static town self;
  sametick_simulation hooks = {.struct_size = sizeof hooks, .name = "town", .context = &self};
  hooks.build = getenv("TOWN_RENAMES") != NULL ? "1.1;" SAMETICK_BUILD : "1.0;" SAMETICK_BUILD;
  hooks.setup = setup;
  hooks.tick = tick;
  hooks.show = getenv("TOWN_HIDES") != NULL ? NULL : show;
  sametick_register(&hooks);
  chatter();
  atexit(chatter);
  return sametick_main(argc, argv);
}
