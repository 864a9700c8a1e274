#include <sametick/sametick.h>

int main(int argc, char** argv) {
  const sametick_recorder_options options = {.struct_size = sizeof options, .path = argv[argc - 1]};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  sametick_schema* schema = sametick_recorder_schema(recorder);
  const sametick_field gold = sametick_declare_field(schema, sametick_declare_component(schema, "Purse", 0),
                                                     "gold", SAMETICK_I32, 1, 0);
  uint64_t digest = 0;
  sametick_put_int(sametick_recorder_begin(recorder, 0), gold, 1, 100);
  sametick_recorder_end(recorder, &digest);
  return sametick_recorder_close(recorder) == SAMETICK_OK && digest != 0 ? 0 : 1;
}
