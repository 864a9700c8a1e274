/* sametick's C API: record any engine from its own loop, or let the harness drive it.
 *
 * There are two libraries. The recorder's (sametick::recorder, or sametick::recorder_static) is the one to
 * ship in a game, and starts no process. It has every function above the heading "Driven runs": errors, the
 * schema, state, ids, pools and the flight recorder. The full library (sametick::c) has all of this file.
 *
 * - No exception leaves these functions, and none may leave a hook.
 * - A struct that begins with struct_size may grow. Zero it, then set struct_size to its sizeof.
 *   Other structs never change. Lists of constants may grow. Names that end in _ are private.
 * - Strings and paths are UTF-8. A pointer is read during the call only, unless a comment says otherwise.
 * - Each run, recorder, schema and state is used by one thread at a time; but during a tick any
 *   thread may ask for inputs, and for sametick_job_order.
 * - A call that fails returns a negative sametick_status or NULL, and sametick_last_error says why.
 *   Breaking a rule that is stated here gives SAMETICK_MISUSE, as does a NULL where a pointer is needed.
 *   In a driven run a failure also fails the run, so hooks need not check. */
#ifndef SAMETICK_SAMETICK_H
#define SAMETICK_SAMETICK_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(SAMETICK_BUILDING_LIBRARY)
#define SAMETICK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SAMETICK_API __attribute__((visibility("default")))
#else
#define SAMETICK_API
#endif

/* For functions that are called many times a tick: it saves a jump on each call. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__ELF__) && __GNUC__ >= 6
#define SAMETICK_HOT_ __attribute__((noplt))
#else
#define SAMETICK_HOT_
#endif

#ifdef __cplusplus
#include <cstddef> /* Defines the macros by which SAMETICK_BUILD names the standard library. */

extern "C" {
#endif

typedef int32_t sametick_status;
enum { SAMETICK_OK = 0, SAMETICK_MISUSE = -1, SAMETICK_IO_ERROR = -2, SAMETICK_OUT_OF_MEMORY = -3 };

/* Returns the message of this thread's last failed call, or "" if none has failed. The text lasts until this
 * thread's next failure. Its wording may change between versions. */
SAMETICK_API const char* sametick_last_error(void);

/* Returns the version of the library that is loaded, as "MAJOR.MINOR.PATCH". The text is never freed. */
SAMETICK_API const char* sametick_version(void);

/* ---- Schema: what the state consists of. ----
 * The schema is fixed when the setup hook returns, or the recorder's first tick begins. Declaring the same
 * thing again, even after that, returns the same handle; declaring it differently fails. A name has 1 to
 * 1,024 bytes, and no comma. After a declaration has failed, no state is accepted. */

typedef struct sametick_schema sametick_schema;
typedef int32_t sametick_component; /* Handles count from 0 in the order of declaration. */
typedef int32_t sametick_field;
typedef int32_t sametick_input;
typedef int32_t sametick_layout;

typedef int32_t sametick_type;
enum {
  SAMETICK_BOOL = 1, /* one byte, 0 or 1 */
  SAMETICK_I8,
  SAMETICK_U8,
  SAMETICK_I16,
  SAMETICK_U16,
  SAMETICK_I32,
  SAMETICK_U32,
  SAMETICK_I64,
  SAMETICK_U64,
  SAMETICK_F32,
  SAMETICK_F64,
  SAMETICK_ID,   /* a 64-bit reference to an entity, or one of the two below */
  SAMETICK_TEXT, /* a string; its items are bytes */
  SAMETICK_BYTES /* a blob; likewise */
};

#define SAMETICK_NULL_ID UINT64_MAX           /* refers to nothing; reports show it as null */
#define SAMETICK_DANGLING_ID (UINT64_MAX - 1) /* refers to an object that is gone */

enum {
  SAMETICK_LOCAL = 1,        /* component or field: may differ between machines, so is left out */
  SAMETICK_GLOBAL = 2,       /* component: belongs to no entity; it has one row, with id 0 */
  SAMETICK_LIST = 4,         /* component: its variable fields are one list, and are named Path[3].x */
  SAMETICK_BOOKKEEPING = 8,  /* component: the engine's own records, reported after the game's */
  SAMETICK_GENERATIONS = 16, /* component of a dense schema: its one U32 field is the upper half of ids */
  /* Reports name an entity by its kind, as in "entity 17 (Imp)". The kind is the name of a component with
   * this flag, or the value of a field with it. It names that component's rows; and if the component holds
   * nothing else, the rows of that entity in every component. */
  SAMETICK_KIND = 32
};

/* The count of a field whose length varies. TEXT and BYTES always do. */
#define SAMETICK_VARIABLE 0

/* Declares a component, and returns its handle. `flags` is 0, or any of those above. A component without
 * fields is a tag. Fails on unknown flags, and past 4,096 components. */
SAMETICK_API sametick_component sametick_declare_component(sametick_schema* schema, const char* name,
                                                           uint32_t flags);

/* Declares a field of a component, and returns its handle. `count` is 1, the length of an array, or
 * SAMETICK_VARIABLE. `flags` is 0, SAMETICK_LOCAL, or for a TEXT or one integer SAMETICK_KIND. Fails on an
 * unknown component, type or flag, on TEXT or BYTES with a count above 1, and past 4,096 fields in one
 * component. */
SAMETICK_API sametick_field sametick_declare_field(sametick_schema* schema, sametick_component component,
                                                   const char* name, sametick_type type, uint32_t count,
                                                   uint32_t flags);

/* Names the values of an integer field, such as an enum: reports show the value v with names[v], unless that
 * is NULL or v is not below `count`. Names are no part of the digest. Fails on an unknown field, on one of
 * another type, and past 4,096 names. */
SAMETICK_API sametick_status sametick_declare_value_names(sametick_schema* schema, sametick_field field,
                                                          const char* const* names, size_t count);

/* A member of one of the engine's structs: one value, or an array of them. */
typedef struct sametick_member {
  const char* name;
  sametick_type type; /* not TEXT or BYTES */
  uint32_t flags;     /* as a field's */
  size_t offset;
  size_t size; /* in bytes */
} sametick_member;

/* Initialises a sametick_member: SAMETICK_MEMBER(struct unit, position.x, SAMETICK_F32, 0) */
#define SAMETICK_MEMBER(Struct, member, type, flags) \
  {#member, type, flags, offsetof(Struct, member), sizeof(((Struct*)0)->member)}

/* Declares each member as a field of the component, and returns a handle for sametick_put_members. Fails as
 * sametick_declare_field does, and if a member's size is no multiple of its type's. */
SAMETICK_API sametick_layout sametick_declare_members(sametick_schema* schema, sametick_component component,
                                                      const sametick_member* members, size_t count);

/* Promises that ids are slot numbers below 2^32, packed near 0. State is then hashed in pages of
 * SAMETICK_PAGE_ROWS slots, and only changed pages need hashing again. Fails if the schema is already fixed
 * without it. */
SAMETICK_API sametick_status sametick_declare_dense_ids(sametick_schema* schema);
#define SAMETICK_PAGE_ROWS 256

/* Declares an input, and returns its handle. An input is a BOOL, I64, F64 or BYTES that each player has on
 * each tick: zero or empty unless given. Random and mispredicted input is drawn from min to max. For BYTES
 * they are lengths, and a BOOL is drawn without them. Fails on another type, if min is above max, if either
 * is not finite for an F64, and past 4,096 inputs. */
SAMETICK_API sametick_input sametick_declare_input(sametick_schema* schema, const char* name,
                                                   sametick_type type, double min, double max);

/* Sets the number of players, which is 1 by default. Fails unless it is from 1 to 4,096. */
SAMETICK_API sametick_status sametick_declare_players(sametick_schema* schema, uint32_t players);

/* ---- More about the schema: how scenarios and reports write things. None of it is part of the digest. ----
 */

enum {
  SAMETICK_NOTE_OPTIONAL = 1,   /* its list has one element or none */
  SAMETICK_NOTE_CHARACTERS = 2, /* an array of U8 that holds text, and then zeroes */
  SAMETICK_NOTE_RANGE = 4       /* of a command: a number outside min to max is refused */
};

typedef struct sametick_field_notes {
  size_t struct_size;
  /* As for sametick_declare_value_names, but for any values: names[i] is the name of values[i]. */
  const char* const* names;
  const int64_t* values;
  size_t name_count;
  /* A variable field may hold one member of each element of a list or a large array. `list` is then the start
   * of its name: with "path", item 3 of "path.x" is written "path[3].x". Otherwise it is NULL. */
  const char* list;
  const uint32_t* extents; /* of an array, outermost first; none for a list */
  size_t extent_count;
  uint32_t items_max; /* of a list or a string; 0 for no limit */
  uint32_t flags;
  double min, max;
  uint64_t fallback; /* of a command: the bits of an item that a scenario leaves out */
} sametick_field_notes;

/* Gives a field its notes. Fails on an unknown field, if they do not fit its name or type, and if the schema
 * is already fixed without them. */
SAMETICK_API sametick_status sametick_annotate_field(sametick_schema* schema, sametick_field field,
                                                     const sametick_field_notes* notes);

/* Says that the rows of a component are the cells of a map: the cell x,y has the id y * width + x, and is
 * written "Tile[x,y]". Fails on an unknown or global component, without dense ids, and on a size of 0. */
SAMETICK_API sametick_status sametick_declare_grid(sametick_schema* schema, sametick_component component,
                                                   uint32_t width, uint32_t height);

/* Declares a name that a scenario's spawn can give, which the edit hook then gets. Fails past 4,096 of them.
 */
SAMETICK_API sametick_status sametick_declare_prefab(sametick_schema* schema, const char* name);

/* Declares a BYTES input that holds any number of one player's commands of one type, and returns its handle.
 * Scenarios write them by field, and random input makes valid ones. Each command is a byte of 1, and then its
 * fields in the order of declaration: for a variable field a 32-bit count, and then the items, side by side
 * and little-endian. Fails as sametick_declare_input does. */
SAMETICK_API sametick_input sametick_declare_command(sametick_schema* schema, const char* name);

/* Adds a field to a command. `type` and `count` are as for sametick_declare_field. `notes` may be NULL, but a
 * variable field needs its items_max. Fails if the input is no command, and past 4,096 fields or fixed items.
 */
SAMETICK_API sametick_status sametick_declare_command_field(sametick_schema* schema, sametick_input command,
                                                            const char* name, sametick_type type,
                                                            uint32_t count,
                                                            const sametick_field_notes* notes);

/* In a random command an ID is this plus a number below 65,536, for the engine to replace with one of its
 * entities: by the remainder of that number, say. The 2^48 ids below this are the harness's own. */
#define SAMETICK_ANY_ENTITY UINT64_C(0xFFFE000000000000)

/* ---- State: show all of it each time, in any order. What is not shown counts as absent. ----
 * Show each component either field by field or as one table. Both give the same digest. An entity that is
 * given one field of a component must be given all but the local ones, once each. Some mistakes, such as a
 * missing field, are found only when the showing ends. State that was shown wrongly is never recorded. */

typedef struct sametick_state sametick_state; /* Valid until the show hook returns, or the tick ends. */

/* These two show one entity's value of a field that is one integer, BOOL or ID. They fail if the field has
 * another type, or the value does not fit in it. */
SAMETICK_API sametick_status sametick_put_int(sametick_state* state, sametick_field field, uint64_t id,
                                              int64_t value);
SAMETICK_API sametick_status sametick_put_uint(sametick_state* state, sametick_field field, uint64_t id,
                                               uint64_t value);

/* These two show one entity's value of a field that is one F32, or one F64. They fail on any other field. */
SAMETICK_API sametick_status sametick_put_f32(sametick_state* state, sametick_field field, uint64_t id,
                                              float value);
SAMETICK_API sametick_status sametick_put_f64(sametick_state* state, sametick_field field, uint64_t id,
                                              double value);

/* Shows one entity's value of any field, such as an array, string or blob: `count` items of the field's type,
 * side by side. Fails if the field has a fixed count and this is another, or past 128 MiB. */
SAMETICK_API sametick_status sametick_put_items(sametick_state* state, sametick_field field, uint64_t id,
                                                const void* items, size_t count) SAMETICK_HOT_;

/* Shows the declared members of one entity's struct, which is several times as fast as a call for each.
 * Padding and other members are not read. With no members it shows a tag. Fails on an unknown layout. */
SAMETICK_API sametick_status sametick_put_members(sametick_state* state, sametick_layout layout, uint64_t id,
                                                  const void* object) SAMETICK_HOT_;

/* Shows that an entity has a component, and whether it is enabled. This is needed only for a tag, and for a
 * disabled component, whose fields must still be shown. Fails on an unknown component. */
SAMETICK_API sametick_status sametick_put_component(sametick_state* state, sametick_component component,
                                                    uint64_t id, int enabled);

typedef struct sametick_span {
  const void* items;
  size_t count;
} sametick_span;

/* Row r of a field lies at data + r * stride. For a variable field a sametick_span lies there, and item k
 * at its items + item_offset + k * item_stride; an item_stride of 0 means side by side. */
typedef struct sametick_column {
  const void* data;
  size_t stride;
  size_t item_offset;
  size_t item_stride;
} sametick_column;

/* Masks hold row r in bit r % 64 of word r / 64. Rows that are not present may hold anything,
 * but all `rows` of them must be readable memory. */
typedef struct sametick_table {
  size_t struct_size;
  sametick_component component;
  size_t rows;
  const sametick_column* columns; /* one for each declared field; those of local fields are not read */
  size_t column_count;
  const uint64_t* ids;     /* NULL: row r has id r */
  size_t id_stride;        /* in bytes; 0 means side by side */
  const uint64_t* present; /* NULL: every row */
  const uint64_t* enabled; /* NULL: every present row */
  /* Change stamps, a bit for each SAMETICK_PAGE_ROWS rows: set if anything in them (values, ids, presence)
   * changed since this component was last shown. NULL: anything may have. */
  const uint64_t* changed_pages;
} sametick_table;

/* Shows all the rows of one component at once, which is faster. The memory is read during the call only.
 * Fails if the columns do not match the component's fields, or the component has been shown already. */
SAMETICK_API sametick_status sametick_put_table(sametick_state* state, const sametick_table* table);

/* Says that the state cannot be shown whole. That counts as a put that failed with this message. */
SAMETICK_API void sametick_refuse_state(sametick_state* state, const char* message);

/* ---- Ids: for objects that have none, and refer to each other by pointer. ----
 * An object keeps its id for life, and no id is given twice, so removing one object moves no other. Ids count
 * from 1 in the order of sametick_ids_add, and are part of the state: a save must hold each object's id, and
 * sametick_ids_next. The table never reads an object. */

typedef struct sametick_ids sametick_ids;

/* Makes an empty table, which sametick_ids_close frees. Returns NULL if memory has run out. The functions
 * below treat a NULL table as an empty one to which nothing can be added. */
SAMETICK_API sametick_ids* sametick_ids_open(void);
SAMETICK_API void sametick_ids_close(sametick_ids* ids);

/* Call it as the simulation makes an object, and never from the show hook. Returns the object's new id, which
 * replaces that of an earlier object at its address. If it fails, it returns SAMETICK_NULL_ID. */
SAMETICK_API uint64_t sametick_ids_add(sametick_ids* ids, const void* object);

/* Call it as an object is destroyed. It does nothing if the table lacks the object. */
SAMETICK_API void sametick_ids_remove(sametick_ids* ids, const void* object);

/* Returns the id under which to show an object, or a pointer to it. That is SAMETICK_NULL_ID for NULL, and
 * SAMETICK_DANGLING_ID for an object that was removed or never added. */
SAMETICK_API uint64_t sametick_ids_of(const sametick_ids* ids, const void* object);

/* Returns the object that has this id, or NULL if none has. A load turns saved ids into pointers with it. */
SAMETICK_API void* sametick_ids_object(const sametick_ids* ids, uint64_t id);

/* Returns the id that the next object will get. */
SAMETICK_API uint64_t sametick_ids_next(const sametick_ids* ids);

/* These two are for a load. reset empties the table, and sets the next id. restore gives an object its saved
 * id, and fails if that is taken, or is not below the next id. */
SAMETICK_API void sametick_ids_reset(sametick_ids* ids, uint64_t next);
SAMETICK_API sametick_status sametick_ids_restore(sametick_ids* ids, const void* object, uint64_t id);

/* ---- Pools and arenas: an allocator of the engine's own tells of its blocks. ----
 * The `memory` check then fills them as it fills those of malloc, and a finding names the line that asked the
 * allocator for the block. Outside a check these do nothing. Any thread may call them, at any time. */

/* Call it in the allocator as it hands out a block: after it has read what it kept there, and before anything
 * is written for the new owner. It may overwrite the whole block. */
SAMETICK_API void sametick_pool_allocated(void* block, size_t size);

/* Call it as the allocator takes a block back, before it keeps anything there, such as a free list's link. It
 * may overwrite the whole block. An arena that is reset passes all the memory that it had handed out. */
SAMETICK_API void sametick_pool_freed(void* block, size_t size);

/* ---- The flight recorder: ships inside a game, and is called from the game's loop. ---- */

typedef struct sametick_recorder sametick_recorder;

typedef int32_t sametick_detail;
enum { SAMETICK_RECORD_STATE = 0, SAMETICK_RECORD_DIGESTS = 1 };

typedef struct sametick_recorder_options {
  size_t struct_size;
  const char* simulation;  /* the name under which `replay` will look for it */
  const char* path;        /* write the whole trace here; or NULL, and */
  size_t ring_bytes;       /* keep as many of the last ticks as fit in this, for sametick_recorder_dump */
  uint64_t seed;           /* for `replay` */
  uint32_t tick_rate;      /* 0 means 60 */
  sametick_detail detail;  /* inputs and digests are always kept */
  uint32_t rollback_ticks; /* how many ticks may be unconfirmed; 0: each is confirmed as it ends */
  const char* build;       /* SAMETICK_BUILD, so that `diff` can say how two builds differ; or NULL */
} sametick_recorder_options;

/* Makes a recorder, which sametick_recorder_close frees. If `path` is set, it creates or empties that file.
 * Returns NULL if that fails, or unless exactly one of `path` and `ring_bytes` is set. The functions below
 * take that NULL, and fail with the same reason, so a game may check only its last call. */
SAMETICK_API sametick_recorder* sametick_recorder_open(const sametick_recorder_options* options);

/* Returns the schema, in which to declare components and inputs before the first tick. The recorder owns
 * it. */
SAMETICK_API sametick_schema* sametick_recorder_schema(sametick_recorder* recorder);

/* Records a parameter of the match, as it would be written after --set NAME=, for `replay` to use. Fails if
 * the name is empty, or the first tick has begun. */
SAMETICK_API sametick_status sametick_recorder_param(sametick_recorder* recorder, const char* name,
                                                     const char* value);

/* Opens a tick, and returns the state into which to show it. Tick 0 is the state after set-up, and tick n the
 * state after step n, with that step's inputs. The first tick may be any. Beginning an unconfirmed tick again
 * replaces it, and drops the ticks after it. Returns NULL if a tick was left out, if this one is confirmed
 * already, or if more than rollback_ticks before it are unconfirmed. */
SAMETICK_API sametick_state* sametick_recorder_begin(sametick_recorder* recorder, uint64_t tick);

/* These three record one player's input for the open tick. input_int takes an I64 or a BOOL. They fail if no
 * tick is open, if the input or the player is not declared, or if the input has another type. The open tick
 * is then not recorded. */
SAMETICK_API sametick_status sametick_recorder_input_int(sametick_recorder* recorder, sametick_input input,
                                                         uint32_t player, int64_t value);
SAMETICK_API sametick_status sametick_recorder_input_f64(sametick_recorder* recorder, sametick_input input,
                                                         uint32_t player, double value);
SAMETICK_API sametick_status sametick_recorder_input_bytes(sametick_recorder* recorder, sametick_input input,
                                                           uint32_t player, const void* data, size_t size);

/* Returns 1 if a replay could start at the open tick, so that the game should call
 * sametick_recorder_write_save: the tick is the first, begins a segment of the ring, or follows one whose
 * save was postponed. Otherwise returns 0. It never fails. */
SAMETICK_API int sametick_recorder_wants_save(const sametick_recorder* recorder);

/* Appends bytes to the engine's own save of the open tick, in the form that its load hook takes. Give a
 * struct member by member: its padding holds leftover memory, which would reach the dump. Fails if no tick is
 * open. */
SAMETICK_API sametick_status sametick_recorder_write_save(sametick_recorder* recorder, const void* data,
                                                          size_t size);

/* Says that the game cannot save now, as in a menu. What it has written of the open tick's save is dropped,
 * and sametick_recorder_wants_save returns 1 on the next tick. Fails if no tick is open. */
SAMETICK_API sametick_status sametick_recorder_postpone_save(sametick_recorder* recorder);

/* Ends the open tick, and writes its digest, to send to peers, unless `digest` is NULL. If the tick cannot be
 * stored, as when the disk is full, the call fails but the digest is right. If the tick was shown wrongly or
 * never begun, the call fails and the tick is not recorded. The digest is then an arbitrary number, new each
 * time, so that it does not equal a peer's. */
SAMETICK_API sametick_status sametick_recorder_end(sametick_recorder* recorder, uint64_t* digest);

/* Says that the ended ticks up to this one will not be rolled back, and stores them. Only confirmed ticks are
 * written, and so compared. Fails if they cannot be stored. */
SAMETICK_API sametick_status sametick_recorder_confirm(sametick_recorder* recorder, uint64_t tick);

/* Replaces the file with the ring's ticks, whole or not at all. Recording can go on. Fails without writing if
 * the recorder has a path instead of a ring, or the ring holds no confirmed tick. If a tick was lost or a
 * call was out of place, it writes what it has and then fails. A trace that ends at a lost tick reads as
 * truncated, so it never agrees with another. */
SAMETICK_API sametick_status sametick_recorder_dump(sametick_recorder* recorder, const char* path);

/* Completes the trace and frees the recorder, whatever it returns. Unconfirmed ticks are left out, and a ring
 * is not dumped. Fails if the trace could not be written, a tick was lost, or a call was out of place. */
SAMETICK_API sametick_status sametick_recorder_close(sametick_recorder* recorder);

/* ---- Driven runs: register hooks, call sametick_main, and every command works on your engine. ----
 * Nothing from here on is in the recorder's library. A function that takes a sametick_run and returns no
 * status reports a mistake by failing the run, as sametick_fail does. */

typedef struct sametick_run sametick_run;
typedef int32_t sametick_phase;

/* Time is counted in units that milliseconds and all the usual rates divide. */
#define SAMETICK_TIME_PER_SECOND 705600000

typedef int32_t sametick_edit_kind;
enum {
  SAMETICK_EDIT_SPAWN = 1,
  SAMETICK_EDIT_SET, /* adds a component that the entity lacks */
  SAMETICK_EDIT_DESTROY,
  SAMETICK_EDIT_ENABLE,
  SAMETICK_EDIT_DISABLE,
  SAMETICK_EDIT_PAUSE,
  SAMETICK_EDIT_RESUME
};

typedef struct sametick_value {
  sametick_field field;
  const void* items; /* of the field's type, side by side */
  size_t count;
} sametick_value;

/* One line of a scenario's script. A field that it gives no value keeps its own, or its default.
 * A hook that is given a kind that it does not know calls sametick_fail. */
typedef struct sametick_edit {
  size_t struct_size;
  sametick_edit_kind kind;
  uint64_t id; /* 0 for global components; set it in a spawn. Holds the generation, if there are any. */
  const sametick_component* components;
  size_t component_count;
  const sametick_value* values;
  size_t value_count;
  const char* prefab; /* in a spawn, a declared prefab to start from; or NULL */
  /* For each value: the one cell of a grid, or item of an array with extents, that it is for. Otherwise it is
   * SAMETICK_NO_CELL. */
  const uint64_t* cells;
} sametick_edit;
#define SAMETICK_NO_CELL UINT64_MAX

/* A check whose hook is NULL is skipped. `self` is what setup returned. */
typedef struct sametick_simulation {
  size_t struct_size;
  const char* name;
  const char* summary; /* one line for `list`; or NULL */
  void* context;       /* passed to setup */
  const char* build;   /* SAMETICK_BUILD, so that reports can say how two builds differ; or NULL */

  /* Declares the schema, parameters and phases, and makes tick 0. May be called again after teardown. */
  void* (*setup)(sametick_run* run, void* context);
  /* One fixed step. Not used if there is a frame hook or a loop hook. */
  void (*tick)(sametick_run* run, void* self);
  /* Shows all the state, and changes none. Also called between phases. */
  void (*show)(sametick_state* state, void* self);

  void (*teardown)(void* self);
  /* The engine's own loop: runs the steps that are due, each between sametick_tick_begin and _end. */
  void (*frame)(sametick_run* run, void* self, int64_t elapsed);
  /* Does what drawing a frame for this player would do. */
  void (*present)(sametick_run* run, void* self, uint32_t player);
  void (*edit)(sametick_run* run, void* self, sametick_edit* edit);
  /* Passes the state to sametick_write_save. Called between frames, as load is. */
  void (*save)(sametick_run* run, void* self);
  void (*load)(sametick_run* run, void* self, const void* data, size_t size);
  void (*set_workers)(sametick_run* run, void* self, uint32_t workers);
  /* Lists every phase once. From now on, the phases of each group run in the order of this list. */
  void (*reorder)(sametick_run* run, void* self, const sametick_phase* order, size_t count);
  /* Runs a game whose loop never returns, in place of tick and frame: see sametick_next_tick. It is called
   * after setup. There may then be no setup hook, in which case `self` is `context`. */
  void (*loop)(sametick_run* run, void* self);
} sametick_simulation;

/* Adds a simulation, copying the struct and its strings. Call it before sametick_main, in every process.
 * It needs a name that is not taken, a show hook, and either a loop hook, or a setup hook with a tick or
 * frame hook. If it fails, every run of this program fails with that error too. */
SAMETICK_API sametick_status sametick_register(const sametick_simulation* simulation);

/* Carries out a command line, such as `game verify`, prints any error, and returns the exit code: 0 if all
 * agreed, 1 for a finding, 2 for bad usage or input, 3 for a run that broke. It starts the program
 * sametick-tool, which must lie in the same folder as this library, and waits for it; without the tool it
 * returns 3. The environment variable SAMETICK_TOOL can name another command for it. The tool starts this
 * program again for each run, so main must pass on its arguments, and should do little before this call. */
SAMETICK_API int sametick_main(int argc, char** argv);

/* Returns 1 if these arguments are meant for sametick_main, because they begin with a command or the tool
 * started this process for a run. Otherwise returns 0. It is for a program that has other work too. */
SAMETICK_API int sametick_is_command(int argc, char** argv);

/* Calls `visit` for each scenario that `verify PATH` would run, malformed ones too. It is for test and
 * benchmark frameworks. The strings last until `visit` returns. It starts the tool, as sametick_main does,
 * and fails if that is missing, or there is no scenario at the path. */
SAMETICK_API sametick_status sametick_list_scenarios(
    const char* path, void (*visit)(const char* name, const char* file, void* context), void* context);

/* Runs a scenario file in this process, and gives the number of ticks and the time that they alone took. The
 * tool reads the file. Fails if the tool is missing, the file is not valid, or the run fails. */
SAMETICK_API sametick_status sametick_time_scenario(const char* file, uint64_t* ticks, uint64_t* nanoseconds);

/* Ends the run with this error once the hook returns. Only a run's first error is kept. */
SAMETICK_API void sametick_fail(sametick_run* run, const char* message);

/* Returns the schema, in which the setup hook declares components and inputs. The run owns it. */
SAMETICK_API sametick_schema* sametick_run_schema(sametick_run* run);

/* These four return the scenario's value of a parameter, or `fallback` if it gives none. Asking declares the
 * parameter, so the first time must be in setup, and every time must be for the same type. Text lasts as long
 * as the run. */
SAMETICK_API int sametick_param_bool(sametick_run* run, const char* name, int fallback);
SAMETICK_API int64_t sametick_param_int(sametick_run* run, const char* name, int64_t fallback);
SAMETICK_API double sametick_param_f64(sametick_run* run, const char* name, double fallback);
SAMETICK_API const char* sametick_param_text(sametick_run* run, const char* name, const char* fallback);

/* As sametick_fail, for a value that the scenario should not have given. The reason follows the parameter's
 * name: "must be above 0". Only in setup. */
SAMETICK_API void sametick_refuse_param(sametick_run* run, const char* name, const char* reason);

/* Says that a check has nothing to vary in this simulation, although its hook is there. Only in setup. An
 * unknown check fails the run, and so do golden, expect, repeat, activity and show, which always apply. */
SAMETICK_API void sametick_skip_check(sametick_run* run, const char* check, const char* reason);

/* Returns the run's seed. In any hook. */
SAMETICK_API uint64_t sametick_seed(const sametick_run* run);

/* Returns the scenario's fixed step, in units of 1 / SAMETICK_TIME_PER_SECOND seconds. In any hook. */
SAMETICK_API int64_t sametick_step(const sametick_run* run);

/* These three return a player's input for the current tick, or zero or empty if there is none. input_int
 * reads an I64 or a BOOL. Bytes last until the next tick begins. An input or player that was not declared, or
 * an input of another type, fails the run. */
SAMETICK_API int64_t sametick_input_int(sametick_run* run, sametick_input input, uint32_t player);
SAMETICK_API double sametick_input_f64(sametick_run* run, sametick_input input, uint32_t player);
SAMETICK_API sametick_span sametick_input_bytes(sametick_run* run, sametick_input input, uint32_t player);

/* Call it in the frame hook, before each step; anywhere else it fails the run. It applies the script's edits
 * and latches the inputs. When it returns 0, leave out the step and sametick_tick_end, and return: the run is
 * over, or is about to be loaded. */
SAMETICK_API int sametick_tick_begin(sametick_run* run);

/* Call it after each step for which sametick_tick_begin returned 1, before the frame hook returns. It may
 * call the show hook. A call without its begin, or with a phase still open, fails the run. */
SAMETICK_API void sametick_tick_end(sametick_run* run);

/* Appends bytes to the save. Only in the save hook. Give a struct member by member, as its padding holds
 * leftover memory. */
SAMETICK_API void sametick_write_save(sametick_run* run, const void* data, size_t size);

/* Call it in the save hook. It returns -1 if the save must stand alone, as another process may load it.
 * Otherwise it returns a slot, from 0 to SAMETICK_SAVE_SLOTS - 1: only this instance will load the save, and
 * only before the next save with that slot. An engine may then keep the state in the slot as its own
 * rollbacks do, and write just enough for its load hook to find it. An engine that never asks loses nothing
 * but time. Outside the save hook it fails the run. */
SAMETICK_API int sametick_save_slot(sametick_run* run);
#define SAMETICK_SAVE_SLOTS 2

/* Says that the game cannot save now, as in a menu or an intermission. Only in the save hook. What the hook
 * has written is dropped, and it is called again after the next frame. */
SAMETICK_API void sametick_postpone_save(sametick_run* run);

/* Promises that a save holds the whole match, with all that the seed and the parameters decide, as a player
 * who joins late needs. `restore` then also loads into processes that were set up with another seed and other
 * parameters. `shared_params` names, joined by commas, the parameters that are the same for every player
 * anyway, such as a path to assets; or it is NULL. Only in setup. A name that is no parameter fails the run.
 */
SAMETICK_API void sametick_declare_complete_saves(sametick_run* run, const char* shared_params);

/* Call it from inside the loop hook, however deep, before each step. All that comes before the first call is
 * set-up. Each later call ends a tick. The other hooks are called while it waits, and it returns once the
 * next tick has begun, with that tick's inputs. If `run` is NULL it does nothing, so the game can be played
 * as usual.
 *
 * The hook runs on the program's own thread, with a stack of 64 MiB, and must make this call on that thread.
 * When the run is over the call does not return, and the stack is dropped without being unwound. A process
 * starts the hook a second time only if there is a teardown hook. */
SAMETICK_API void sametick_next_tick(sametick_run* run);

/* As sametick_next_tick, for a loop that keeps time itself: call it before each frame. It returns the time
 * that has passed, or 0 if `run` is NULL. Then run the steps that are due, as a frame hook does. A loop that
 * calls both functions fails the run. */
SAMETICK_API int64_t sametick_next_frame(sametick_run* run);

/* Call it before running `count` jobs, with room in `order` for that many numbers. If it returns 1, run the
 * jobs one after another on this thread, in the order that it wrote: a race then shows every time. If it
 * returns 0, as it does when `count` is 0, run them as usual. */
SAMETICK_API int sametick_job_order(sametick_run* run, uint32_t* order, uint32_t count);

/* ---- Phases: named parts of a tick or frame (systems), so that a divergence is blamed on one. ---- */

enum {
  SAMETICK_PHASE_GROUP = 1,        /* holds other phases, and is itself never begun */
  SAMETICK_PHASE_PER_FRAME = 2,    /* runs outside the fixed step */
  SAMETICK_PHASE_PRESENTATION = 4, /* runs in the present hook */
  SAMETICK_PHASE_PLAYBACK = 8      /* only applies what other phases queued, so those are blamed first */
};

/* Declare phases in the order in which they run, each after its group. Lists are names joined by commas. */
typedef struct sametick_phase_info {
  size_t struct_size;
  const char* name;
  const char* reads;  /* components, or anything else that phases share; NULL: everything */
  const char* writes; /* likewise */
  const char* after;  /* phases of the same group that must run earlier; or NULL */
  const char* group;  /* or NULL */
  const char* rate;   /* for `schedule`: how often a group runs, in words; or NULL */
  uint32_t batch;     /* for `schedule`: phases of a group with one number above 0 run side by side */
  uint32_t flags;
} sametick_phase_info;

/* Declares a phase, and returns its handle. Only in setup. Fails if the name is empty, taken or "script", on
 * unknown flags, or if `group` or `after` names what was not declared before it. */
SAMETICK_API sametick_phase sametick_declare_phase(sametick_run* run, const sametick_phase_info* info);

/* Reports one finding of the engine's own lint. Only in setup. An error fails the `schedule` check, and
 * nothing is run. `fix` may be NULL. A NULL message says only that the lint ran. If this is never called, the
 * harness itself looks for unordered phases that conflict, if there is a reorder hook. */
SAMETICK_API void sametick_report_lint(sametick_run* run, int is_error, const char* message, const char* fix);

/* Returns 1 while phases are being watched, which can change between ticks. If so, run them one at a time, on
 * the hook's thread. If not, the four calls below do nothing, and may be left out. */
SAMETICK_API int sametick_watching_phases(const sametick_run* run);

/* Opens a phase, so that what changes until sametick_phase_end is blamed on it. Phases do not nest: an
 * unknown handle, or a phase that is still open, fails the run. */
SAMETICK_API void sametick_phase_begin(sametick_run* run, sametick_phase phase);

/* Reports output of the open phase that is not state yet, such as queued commands. The bytes are digested, so
 * they may hold no padding or addresses. With no phase open it fails the run. */
SAMETICK_API void sametick_phase_queued(sametick_run* run, const void* data, size_t size);

/* Reports that the open phase drew this many random numbers from the named stream. With no phase open it
 * fails the run. */
SAMETICK_API void sametick_phase_drew(sametick_run* run, const char* stream, uint64_t draws);

/* Closes the open phase, and may call the show hook. With no phase open it fails the run. */
SAMETICK_API void sametick_phase_end(sametick_run* run);

/* ---- Private: the puts of one number, inlined. ----
 * A call into a shared library costs more than such a put. So each field has a cursor on the entity that it
 * expects next, and in an optimised build a valid value for that entity is stored with no call. Programs hold
 * this layout, so it never changes. A library that has no use for it says that there are no fields. */

typedef struct sametick_cursor_ {
  const uint64_t* id; /* UINT64_MAX: it expects none */
  char* place;
  size_t stride;
} sametick_cursor_;

/* A sametick_state is an array of these: one whose `count` is that of the fields, or 0 outside a show, and
 * then one for each field. */
typedef struct sametick_target_ {
  sametick_cursor_ cursor;
  int64_t min;           /* of a field that is one integer */
  uint64_t signed_range; /* how far above min an int64_t may lie */
  uint64_t max;
  uint32_t integer_bytes; /* 0 unless the field is one integer */
  uint32_t float_bytes;   /* 0 unless it is one float */
  uint32_t count;         /* as declared */
  uint32_t synced_bytes;  /* 0 if it is local or variable */
} sametick_target_;

#ifdef __cplusplus
#define SAMETICK_CAST_(type, value) static_cast<type>(value)
#else
#define SAMETICK_CAST_(type, value) ((type)(value))
#endif

/* Returns 1, and the field's target, if the field expects this entity. */
static inline int sametick_expects_(void* state, sametick_field field, uint64_t id,
                                    sametick_target_** target) {
  sametick_target_* head = SAMETICK_CAST_(sametick_target_*, state);
  if (!head || SAMETICK_CAST_(uint32_t, field) >= head->count) return 0;
  *target = head + 1 + SAMETICK_CAST_(uint32_t, field);
  return *(*target)->cursor.id == id && id != UINT64_MAX;
}

static inline sametick_status sametick_store_(sametick_cursor_* cursor, const void* value, size_t bytes) {
  char* place = cursor->place;
  cursor->place += cursor->stride;
  ++cursor->id;
  memcpy(place, value, bytes);
  return SAMETICK_OK;
}

static inline sametick_status sametick_store_integer_(sametick_target_* target, uint64_t bits) {
  if (target->integer_bytes == 4) return sametick_store_(&target->cursor, &bits, 4);
  if (target->integer_bytes == 2) return sametick_store_(&target->cursor, &bits, 2);
  if (target->integer_bytes == 1) return sametick_store_(&target->cursor, &bits, 1);
  return sametick_store_(&target->cursor, &bits, 8);
}

static inline int sametick_fits_int_(const sametick_target_* target, int64_t value) {
  const uint64_t above_min = SAMETICK_CAST_(uint64_t, value) - SAMETICK_CAST_(uint64_t, target->min);
  return target->integer_bytes != 0 && above_min <= target->signed_range;
}

static inline int sametick_fits_uint_(const sametick_target_* target, uint64_t value) {
  return target->integer_bytes != 0 && value <= target->max;
}

#if defined(__OPTIMIZE__) && !defined(SAMETICK_BUILDING_LIBRARY)
static inline sametick_status sametick_put_int_(sametick_state* state, sametick_field field, uint64_t id,
                                                int64_t value) {
  sametick_target_* target;
  if (__builtin_expect(sametick_expects_(state, field, id, &target) && sametick_fits_int_(target, value), 1))
    return sametick_store_integer_(target, SAMETICK_CAST_(uint64_t, value));
  return sametick_put_int(state, field, id, value);
}

static inline sametick_status sametick_put_uint_(sametick_state* state, sametick_field field, uint64_t id,
                                                 uint64_t value) {
  sametick_target_* target;
  if (__builtin_expect(sametick_expects_(state, field, id, &target) && sametick_fits_uint_(target, value), 1))
    return sametick_store_integer_(target, value);
  return sametick_put_uint(state, field, id, value);
}

static inline sametick_status sametick_put_f32_(sametick_state* state, sametick_field field, uint64_t id,
                                                float value) {
  sametick_target_* target;
  if (__builtin_expect(sametick_expects_(state, field, id, &target) && target->float_bytes == 4, 1))
    return sametick_store_(&target->cursor, &value, 4);
  return sametick_put_f32(state, field, id, value);
}

static inline sametick_status sametick_put_f64_(sametick_state* state, sametick_field field, uint64_t id,
                                                double value) {
  sametick_target_* target;
  if (__builtin_expect(sametick_expects_(state, field, id, &target) && target->float_bytes == 8, 1))
    return sametick_store_(&target->cursor, &value, 8);
  return sametick_put_f64(state, field, id, value);
}

#define sametick_put_int(...) sametick_put_int_(__VA_ARGS__)
#define sametick_put_uint(...) sametick_put_uint_(__VA_ARGS__)
#define sametick_put_f32(...) sametick_put_f32_(__VA_ARGS__)
#define sametick_put_f64(...) sametick_put_f64_(__VA_ARGS__)
#endif

/* ---- The compiler, standard library, architecture and floating-point flags of the including file. ----
 * The game's own version can go first: "1.4.2;" SAMETICK_BUILD. */

#define SAMETICK_BUILD                                                                                   \
  "compiler=" SAMETICK_COMPILER_ ";library=" SAMETICK_LIBRARY_ ";architecture=" SAMETICK_CPU_            \
  ";floats=" SAMETICK_FMA_ SAMETICK_FAST_MATH_ SAMETICK_PRECISION_ ";contraction=" SAMETICK_CONTRACTION_ \
  ";char=" SAMETICK_CHAR_ ";optimised=" SAMETICK_OPTIMISED_

#define SAMETICK_QUOTE_(x) #x
#define SAMETICK_SPELL_(x) SAMETICK_QUOTE_(x)
#if defined(__clang__)
#define SAMETICK_COMPILER_ "Clang " SAMETICK_SPELL_(__clang_major__) "." SAMETICK_SPELL_(__clang_minor__)
#elif defined(__GNUC__)
#define SAMETICK_COMPILER_ "GCC " SAMETICK_SPELL_(__GNUC__) "." SAMETICK_SPELL_(__GNUC_MINOR__)
#elif defined(_MSC_VER)
#define SAMETICK_COMPILER_ "MSVC " SAMETICK_SPELL_(_MSC_VER)
#else
#define SAMETICK_COMPILER_ "unknown"
#endif
#if defined(_LIBCPP_VERSION)
#define SAMETICK_LIBRARY_ "libc++ " SAMETICK_SPELL_(_LIBCPP_VERSION)
#elif defined(__GLIBCXX__)
#define SAMETICK_LIBRARY_ "libstdc++ " SAMETICK_SPELL_(_GLIBCXX_RELEASE)
#else
#define SAMETICK_LIBRARY_ "unknown"
#endif
#if defined(__x86_64__) || defined(_M_X64)
#define SAMETICK_CPU_ "x86-64"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SAMETICK_CPU_ "AArch64"
#elif defined(__i386__) || defined(_M_IX86)
#define SAMETICK_CPU_ "x86"
#else
#define SAMETICK_CPU_ "unknown"
#endif
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define SAMETICK_FMA_ "FMA available"
#elif defined(__GNUC__) || defined(__clang__)
#define SAMETICK_FMA_ "no FMA"
#else
#define SAMETICK_FMA_ "FMA unknown"
#endif
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#define SAMETICK_FAST_MATH_ ", fast-math"
#elif defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#define SAMETICK_FAST_MATH_ ", finite-math-only"
#elif defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#define SAMETICK_FAST_MATH_ ", unsafe-math"
#else
#define SAMETICK_FAST_MATH_ ""
#endif
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ == 2
#define SAMETICK_PRECISION_ ", x87 precision"
#else
#define SAMETICK_PRECISION_ ""
#endif
#if defined(SAMETICK_CONTRACT_OFF_) && defined(__GNUC__)
#define SAMETICK_CONTRACTION_ "off"
#else
#define SAMETICK_CONTRACTION_ "unknown"
#endif
#if defined(__CHAR_UNSIGNED__) || defined(_CHAR_UNSIGNED)
#define SAMETICK_CHAR_ "unsigned"
#else
#define SAMETICK_CHAR_ "signed"
#endif
#if defined(__OPTIMIZE__)
#define SAMETICK_OPTIMISED_ "yes"
#elif defined(__GNUC__) || defined(__clang__)
#define SAMETICK_OPTIMISED_ "no"
#else
#define SAMETICK_OPTIMISED_ "unknown"
#endif

#ifdef __cplusplus
}
#endif
#endif
