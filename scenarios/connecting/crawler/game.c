#include "game.h"

enum { kLevelTicks = 40, kIntermissionTicks = 10 };

Level level;
Monster* monsters;
int32_t skill;
int forgets_stun;

static int32_t roll(int32_t sides) {
  level.random = level.random * 1664525U + 1013904223U;
  return (int32_t)(level.random >> 16) % sides;
}

Monster* append_monster(void) {
  Monster* monster = zone_allocate(sizeof *monster);
  Monster** end = &monsters;
  while (*end != NULL) end = &(*end)->next;
  monster->next = monster->target = NULL;
  return *end = monster;
}

void remove_monster(Monster* monster) {
  Monster** link = &monsters;
  while (*link != monster) link = &(*link)->next;
  *link = monster->next;
  for (Monster* other = monsters; other != NULL; other = other->next) {
    if (other->target == monster) other->target = NULL;
  }
  sametick_ids_remove(monster_ids, monster);
  zone_free(monster, sizeof *monster);
}

static void spawn_monster(void) {
  Monster* monster = append_monster();
  sametick_ids_add(monster_ids, monster);
  monster->type = roll(3);
  monster->position[0] = roll(100);
  monster->position[1] = roll(100);
  monster->health = 20 + 20 * monster->type;
  if (!forgets_stun || level.time == 0) monster->stunned = 0;
}

static void think(Monster* monster) {
  if (monster->stunned > 0) {
    --monster->stunned;
    return;
  }
  if (monster->target == NULL) monster->target = monster->next;
  if (monster->target == NULL) return;
  for (int axis = 0; axis < 2; ++axis)
    monster->position[axis] += monster->target->position[axis] > monster->position[axis] ? 1 : -1;
  if (roll(4) == 0) monster->target->health -= 1 + skill;
}

static void game_tick(int attacks) {
  if (level.intermission > 0) {
    --level.intermission;
    return;
  }
  if (++level.time % 8 == 0) spawn_monster();
  if (attacks && monsters != NULL) {
    monsters->health -= 5;
    monsters->stunned = 2;
  }
  for (Monster *monster = monsters, *next; monster != NULL; monster = next) {
    next = monster->next;
    think(monster);
    if (monster->health > 0) continue;
    ++level.score;
    remove_monster(monster);
  }
  if (level.time % kLevelTicks == 0) level.intermission = kIntermissionTicks;
}

void game_main(uint32_t seed) {
  level.random = seed;
  for (int count = 0; count < 5; ++count) spawn_monster();
  for (;;) {
    sametick_next_tick(driven_run);
    game_tick(read_attack_key());
  }
}
