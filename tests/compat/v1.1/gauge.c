/* A game that links only the recorder, as it was written against version 1.1. `gauge TRACE` records. */
#include <sametick/sametick.h>

int main(int argc, char** argv) {
  const sametick_recorder_options options = {.struct_size = sizeof options, .ring_bytes = 1 << 16};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  sametick_schema* schema = sametick_recorder_schema(recorder);
  const sametick_field level = sametick_declare_field(
      schema, sametick_declare_component(schema, "Gauge", SAMETICK_GLOBAL), "level", SAMETICK_U64, 1, 0);
  for (uint64_t tick = 0; tick <= 10; ++tick) {
    sametick_put_uint(sametick_recorder_begin(recorder, tick), level, 0, tick * tick);
    if (sametick_recorder_wants_save(recorder)) sametick_recorder_postpone_save(recorder);
    sametick_recorder_end(recorder, NULL);
  }
  return argc != 2 || sametick_recorder_dump(recorder, argv[1]) < 0 || sametick_recorder_close(recorder) < 0;
}
