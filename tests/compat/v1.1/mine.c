/* An engine with a loop that never returns, and a pool, as it was written against version 1.1.
 * With `--set leak=true`, its save leaves the depth of the shaft out. */
#include <sametick/sametick.h>
#include <string.h>

typedef struct Cart {
  int32_t cargo, load;
} Cart;

static Cart cart;
static int32_t depth;
static int leaks;
static sametick_ids* ids;
static sametick_layout layout;
static sametick_field self_field;

static void loop(sametick_run* run, void* self) {
  static const sametick_member kCart[] = {SAMETICK_MEMBER(Cart, cargo, SAMETICK_I32, SAMETICK_KIND),
                                          SAMETICK_MEMBER(Cart, load, SAMETICK_I32, 0)};
  static const char* const kCargoes[] = {"Coal", "Tin"};
  (void)self;
  sametick_schema* schema = sametick_run_schema(run);
  const sametick_component component = sametick_declare_component(schema, "Cart", 0);
  sametick_declare_value_names(
      schema, sametick_declare_field(schema, component, "cargo", SAMETICK_I32, 1, SAMETICK_KIND), kCargoes,
      2);
  layout = sametick_declare_members(schema, component, kCart, 2);
  self_field = sametick_declare_field(schema, component, "self", SAMETICK_ID, 1, 0);
  leaks = sametick_param_bool(run, "leak", 0);
  sametick_declare_complete_saves(run, "leak");
  ids = sametick_ids_open();
  sametick_pool_allocated(&cart, sizeof cart);
  cart = (Cart){1, 0};
  sametick_ids_add(ids, &cart);
  for (;;) {
    sametick_next_tick(run);
    cart.load += ++depth;
  }
}

static void show(sametick_state* state, void* self) {
  (void)self;
  const uint64_t id = sametick_ids_of(ids, &cart);
  sametick_put_members(state, layout, id, &cart);
  sametick_put_uint(state, self_field, id, sametick_ids_object(ids, id) == &cart ? id : SAMETICK_NULL_ID);
}

static void save(sametick_run* run, void* self) {
  const int64_t saved[] = {cart.load, depth, (int64_t)sametick_ids_of(ids, &cart),
                           (int64_t)sametick_ids_next(ids)};
  (void)self;
  depth % 7 == 3 ? sametick_postpone_save(run) : sametick_write_save(run, saved, sizeof saved);
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  int64_t saved[4];
  (void)self;
  if (size != sizeof saved) {
    sametick_fail(run, "the save has the wrong size");
    return;
  }
  memcpy(saved, data, size);
  sametick_pool_freed(&cart, sizeof cart);
  sametick_pool_allocated(&cart, sizeof cart);
  cart = (Cart){1, (int32_t)saved[0]};
  if (!leaks) depth = (int32_t)saved[1];
  sametick_ids_reset(ids, (uint64_t)saved[3]);
  sametick_ids_restore(ids, &cart, (uint64_t)saved[2]);
}

int main(int argc, char** argv) {
  const sametick_simulation mine = {
      .struct_size = sizeof mine, .name = "mine", .show = show, .save = save, .load = load, .loop = loop};
  sametick_register(&mine);
  return sametick_main(argc, argv);
}
