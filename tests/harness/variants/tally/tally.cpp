#include <sametick/sametick.h>

#include <cstdint>
#include <string>

std::int64_t score(const std::string& fault, int tick);

namespace {

struct Tally {
  std::string fault;
  sametick_field field;
  int tick;
};

void* setup(sametick_run* run, void* /*context*/) {
  sametick_schema* schema = sametick_run_schema(run);
  const sametick_component tally = sametick_declare_component(schema, "Tally", SAMETICK_GLOBAL);
  return new Tally{sametick_param_text(run, "fault", ""),
                   sametick_declare_field(schema, tally, "score", SAMETICK_I64, 1, 0), 0};
}

}  // namespace

int main(int argc, char** argv) {
  sametick_simulation hooks{};
  hooks.struct_size = sizeof hooks;
  hooks.name = "tally";
  hooks.build = SAMETICK_BUILD;
  hooks.setup = setup;
  hooks.tick = [](sametick_run* /*run*/, void* self) { ++static_cast<Tally*>(self)->tick; };
  hooks.show = [](sametick_state* state, void* self) {
    const Tally& tally = *static_cast<Tally*>(self);
    sametick_put_int(state, tally.field, 0, score(tally.fault, tally.tick));
  };
  hooks.teardown = [](void* self) { delete static_cast<Tally*>(self); };
  sametick_register(&hooks);
  return sametick_main(argc, argv);
}
