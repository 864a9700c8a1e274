/* What the games in plain C have in common. */
#ifndef SAMETICK_FAULTS_C_GAME_H
#define SAMETICK_FAULTS_C_GAME_H

#include <sametick/sametick.h>
#include <stdlib.h>
#include <string.h>

#include "dice.h"

/* Registers a simulation before main runs. The arguments initialise its sametick_simulation. */
#define REGISTER(function, ...)                                                            \
  __attribute__((constructor)) static void function(void) {                                \
    const sametick_simulation simulation = {                                               \
        .struct_size = sizeof(sametick_simulation), .build = SAMETICK_BUILD, __VA_ARGS__}; \
    sametick_register(&simulation);                                                        \
  }

static inline sametick_field declare_field(sametick_run* run, const char* component, const char* name,
                                           sametick_type type) {
  sametick_schema* schema = sametick_run_schema(run);
  return sametick_declare_field(schema, sametick_declare_component(schema, component, 0), name, type, 1, 0);
}

static inline sametick_phase declare_phase(sametick_run* run, const char* name) {
  const sametick_phase_info info = {.struct_size = sizeof info, .name = name};
  return sametick_declare_phase(run, &info);
}

/* For a game whose save is one struct, which must have no padding. */
static inline void load_struct(sametick_run* run, void* into, size_t into_size, const void* data,
                               size_t size) {
  if (size == into_size) {
    memcpy(into, data, size);
  } else {
    sametick_fail(run, "the save has the wrong size");
  }
}

#endif
