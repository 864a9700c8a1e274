/* For the author of a binding: how a language's runtime gets findings in its own terms. A simulation in C or
 * C++ needs none of this. The rules at the top of sametick.h apply, and all of it is in the full library.
 *
 * The harness sees machine code, which in an interpreter is the interpreter's. So the runtime tells it which
 * line of the user's is running, and which variables there are. The experiments stay the harness's own. */
#ifndef SAMETICK_RUNTIME_H
#define SAMETICK_RUNTIME_H

#include <sametick/sametick.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime's words for one kind of finding. A text that is NULL leaves the harness's own. `name` is
 * - that of a check, or "locale", "time-zone" or "listing" for those causes of `host`;
 * - "start-up", for entropy that was drawn before sametick_main;
 * - "hashes", if changing hash_seed_variable alone gives the divergence;
 * - or any other, for a factor: something that the vary hook can change. */
typedef struct sametick_topic {
  const char* name;
  /* For a factor, "address", "host" or "entropy"; otherwise NULL. The first two checks always vary their
   * factors. `entropy` varies its own only after a failure, to tell which of them is to blame. */
  const char* check;
  const char* varied;
  const char* cause;
  const char* why;
  const char* help;
} sametick_topic;

enum { SAMETICK_RUNTIME_SEEDS_HASHES = 1 /* at random, as it starts; `entropy` then tries several starts */ };

/* What the digests of sametick_at_place are to stand for. */
typedef int32_t sametick_follow;
enum {
  SAMETICK_FOLLOW_PLACES = 1, /* nothing: pass 0 */
  SAMETICK_FOLLOW_VARIABLE,   /* the value of the variable with this key */
  SAMETICK_FOLLOW_EFFECTS     /* the values that the line before gave to any variable, or returned */
};

/* Only `name` is needed. The hooks are called on the thread that called sametick_main. */
typedef struct sametick_runtime {
  size_t struct_size;
  const char* name; /* "Python" */
  uint32_t flags;
  const char* environment;        /* lines of NAME=VALUE, with which every pinned run is started */
  const char* hash_seed_variable; /* pinned runs get a small number in it, which `entropy` varies */
  const sametick_topic* topics;
  size_t topic_count;

  /* Changes a factor, before the first set-up. `value` counts from 1, and alone decides the change. */
  void (*vary)(const char* factor, uint32_t value);
  /* From now on, calls sametick_at_place as each line of the user's begins, and as each function returns. */
  void (*follow_lines)(sametick_follow what, const char* key);
  /* Calls sametick_report_variable for all that the simulation can reach, holders before what they hold. */
  void (*list_variables)(void);
  /* Calls sametick_report_value, unless the variable cannot be copied. */
  void (*get_variable)(const char* key);
  /* Takes what get_variable gave in another run. With no bytes, that run had no such variable. */
  void (*set_variable)(const char* key, const void* data, size_t size);
  /* For a runtime that cannot follow lines. Calls sametick_report_suspect for the places in the simulation's
   * code that can cause a finding with this topic. */
  void (*list_suspects)(const char* simulation, const char* topic);
  /* For --break: stops the language's own debugger at the user's next line. */
  void (*stop_debugger)(void);
} sametick_runtime;

/* Says which runtime the simulations of this process run in, copying the struct and its strings. Call it
 * before sametick_main. Fails without a name, on a factor without a vary hook or with another check than the
 * three above, and unless the three hooks for variables are all there or all NULL. */
SAMETICK_API sametick_status sametick_register_runtime(const sametick_runtime* runtime);

/* A line of the user's own code, and never one of a library. 0 is none. */
typedef uint32_t sametick_place;

/* Returns the handle of a line that was reached from `caller`, which may be 0. If the line is not known, it
 * is 0, and `file` names the compiled file. Returns 0 if a text is NULL. Any thread may call it. */
SAMETICK_API sametick_place sametick_declare_place(const char* file, uint32_t line, const char* function,
                                                   sametick_place caller);

/* Says that this thread is now at `place`; 0 once it has left the user's code. Calls of the clock, of entropy
 * and of the maths library are blamed on it. It never fails. Other threads than the hooks' may call it only
 * for SAMETICK_FOLLOW_PLACES. */
SAMETICK_API void sametick_at_place(sametick_place place, uint64_t digest);

typedef struct sametick_variable {
  size_t struct_size;
  const char* key;  /* finds it again, in any run */
  const char* name; /* "Game.units[3].path". Names that differ only inside brackets are tried together */
  const char* text; /* its value, in a few words */
  uint64_t digest;  /* of the value, but for what is listed as variables of their own */
  uint64_t unordered_digest; /* likewise, whatever the order of its elements */
} sametick_variable;

/* These answer the hooks above, and fail on a NULL. sametick_report_unread names, in list_variables, what
 * could not be looked into. */
SAMETICK_API sametick_status sametick_report_variable(const sametick_variable* variable);
SAMETICK_API sametick_status sametick_report_unread(const char* what);
SAMETICK_API sametick_status sametick_report_value(const void* data, size_t size);
SAMETICK_API sametick_status sametick_report_suspect(sametick_place place);

#ifdef __cplusplus
}
#endif
#endif
