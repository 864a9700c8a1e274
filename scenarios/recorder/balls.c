/* Records bouncing balls from the game's own loop. Usage: record-balls TRACE [TICK_OF_A_BUG] */
#include <sametick/sametick.h>
#include <stdio.h>
#include <stdlib.h>

enum { BALLS = 8, TICKS = 120 };

int main(int argc, char** argv) {
  if (argc < 2) return fputs("usage: record-balls TRACE [TICK_OF_A_BUG]\n", stderr), 2;
  const long bug_tick = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
  float height[BALLS], speed[BALLS] = {0};
  for (int i = 0; i < BALLS; ++i) height[i] = 2.0f + (float)i;

  sametick_recorder_options options = {
      .struct_size = sizeof options, .simulation = "balls", .path = argv[1], .build = SAMETICK_BUILD};
  sametick_recorder* recorder = sametick_recorder_open(&options);
  if (!recorder) return fprintf(stderr, "%s\n", sametick_last_error()), 2;
  sametick_schema* schema = sametick_recorder_schema(recorder);
  sametick_component ball = sametick_declare_component(schema, "Ball", 0);
  sametick_field height_field = sametick_declare_field(schema, ball, "height", SAMETICK_F32, 1, 0);
  sametick_field speed_field = sametick_declare_field(schema, ball, "speed", SAMETICK_F32, 1, 0);
  sametick_input kick = sametick_declare_input(schema, "kick", SAMETICK_BOOL, 0, 1);

  for (long tick = 0; tick <= TICKS; ++tick) {
    const int kicked = tick % 50 == 25;
    for (int i = 0; tick > 0 && i < BALLS; ++i) {
      speed[i] += kicked ? 3.0f : -9.8f / 60;
      height[i] += speed[i] / 60;
      if (height[i] < 0) height[i] = 0, speed[i] *= -0.8f;
    }
    if (tick == bug_tick) speed[5] *= 1.000001f;

    sametick_state* state = sametick_recorder_begin(recorder, tick);
    sametick_recorder_input_int(recorder, kick, 0, kicked);
    for (int i = 0; i < BALLS; ++i) {
      sametick_put_f32(state, height_field, i, height[i]);
      sametick_put_f32(state, speed_field, i, speed[i]);
    }
    sametick_recorder_end(recorder, NULL);
  }
  if (sametick_recorder_close(recorder) != SAMETICK_OK)
    return fprintf(stderr, "%s\n", sametick_last_error()), 2;
  return 0;
}
