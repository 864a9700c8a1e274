/* Connects the crawler. The parameter `bug` plants one: "lost-skill" or "unset-stun". */
#include "game.h"

sametick_run* driven_run;
sametick_ids* monster_ids;

static sametick_layout level_layout, monster_layout;
static sametick_field target_field;
static sametick_input attack;
static int saves_skill;

static const sametick_member kLevel[] = {
    SAMETICK_MEMBER(Level, random, SAMETICK_U32, 0), SAMETICK_MEMBER(Level, time, SAMETICK_I32, 0),
    SAMETICK_MEMBER(Level, intermission, SAMETICK_I32, 0), SAMETICK_MEMBER(Level, score, SAMETICK_I32, 0)};
static const sametick_member kMonster[] = {SAMETICK_MEMBER(Monster, type, SAMETICK_I32, SAMETICK_KIND),
                                           SAMETICK_MEMBER(Monster, position, SAMETICK_I32, 0),
                                           SAMETICK_MEMBER(Monster, health, SAMETICK_I32, 0)};
static const char* const kTypeNames[] = {"Rat", "Imp", "Ogre"};

static void declare_state(sametick_schema* schema) {
  level_layout = sametick_declare_members(
      schema, sametick_declare_component(schema, "Level", SAMETICK_GLOBAL), kLevel, 4);
  const sametick_component monster = sametick_declare_component(schema, "Monster", 0);
  const sametick_field type = sametick_declare_field(schema, monster, "type", SAMETICK_I32, 1, SAMETICK_KIND);
  sametick_declare_value_names(schema, type, kTypeNames, 3);
  monster_layout = sametick_declare_members(schema, monster, kMonster, 3);
  target_field = sametick_declare_field(schema, monster, "target", SAMETICK_ID, 1, 0);
  attack = sametick_declare_input(schema, "attack", SAMETICK_BOOL, 0, 1);
}

static void loop(sametick_run* run, void* self) {
  (void)self;
  driven_run = run;
  monster_ids = sametick_ids_open();
  declare_state(sametick_run_schema(run));
  skill = (int32_t)sametick_param_int(run, "skill", 2);
  const char* bug = sametick_param_text(run, "bug", "");
  saves_skill = strcmp(bug, "lost-skill") != 0;
  forgets_stun = strcmp(bug, "unset-stun") == 0;
  sametick_declare_complete_saves(run, "bug");
  game_main((uint32_t)sametick_seed(run));
}

int read_attack_key(void) { return driven_run != NULL && sametick_input_int(driven_run, attack, 0) != 0; }

static void show(sametick_state* state, void* self) {
  (void)self;
  sametick_put_members(state, level_layout, 0, &level);
  for (const Monster* monster = monsters; monster != NULL; monster = monster->next) {
    const uint64_t id = sametick_ids_of(monster_ids, monster);
    sametick_put_members(state, monster_layout, id, monster);
    sametick_put_uint(state, target_field, id, sametick_ids_of(monster_ids, monster->target));
  }
}

/* Neither struct has padding. */
typedef struct SavedGame {
  uint64_t next_id;
  int64_t skill;
  Level level;
} SavedGame;

typedef struct SavedMonster {
  uint64_t id, target;
  int32_t x, y, health;
  int16_t type, stunned;
} SavedMonster;

static void save(sametick_run* run, void* self) {
  (void)self;
  if (level.intermission > 0) {
    sametick_postpone_save(run);
    return;
  }
  const SavedGame game = {sametick_ids_next(monster_ids), skill, level};
  sametick_write_save(run, &game, sizeof game);
  for (const Monster* each = monsters; each != NULL; each = each->next) {
    const SavedMonster saved = {sametick_ids_of(monster_ids, each),
                                sametick_ids_of(monster_ids, each->target),
                                each->position[0],
                                each->position[1],
                                each->health,
                                (int16_t)each->type,
                                (int16_t)each->stunned};
    sametick_write_save(run, &saved, sizeof saved);
  }
}

static void load(sametick_run* run, void* self, const void* data, size_t size) {
  (void)self;
  SavedGame game;
  SavedMonster saved;
  if (size < sizeof game || (size - sizeof game) % sizeof saved != 0) {
    sametick_fail(run, "the save has the wrong size");
    return;
  }
  memcpy(&game, data, sizeof game);
  level = game.level;
  if (saves_skill) skill = (int32_t)game.skill;
  while (monsters != NULL) remove_monster(monsters);
  sametick_ids_reset(monster_ids, game.next_id);
  for (size_t at = sizeof game; at < size; at += sizeof saved) {
    memcpy(&saved, (const char*)data + at, sizeof saved);
    Monster* monster = append_monster();
    *monster = (Monster){NULL, NULL, saved.type, {saved.x, saved.y}, saved.health, saved.stunned};
    sametick_ids_restore(monster_ids, monster, saved.id);
  }
  /* Only now is every target there. */
  for (size_t at = sizeof game; at < size; at += sizeof saved) {
    memcpy(&saved, (const char*)data + at, sizeof saved);
    Monster* monster = sametick_ids_object(monster_ids, saved.id);
    monster->target = sametick_ids_object(monster_ids, saved.target);
  }
}

int main(int argc, char** argv) {
  const sametick_simulation crawler = {.struct_size = sizeof crawler,
                                       .name = "crawler",
                                       .build = SAMETICK_BUILD,
                                       .show = show,
                                       .save = save,
                                       .load = load,
                                       .loop = loop};
  sametick_register(&crawler);
  return sametick_main(argc, argv);
}
