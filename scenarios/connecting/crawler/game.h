/* A dungeon crawler in the style of the 1990s: globals, a zone allocator, monsters that point at each other,
 * and a loop that never returns. The lines that name sametick are all that was added to it; glue.c has the
 * rest. */
#ifndef CRAWLER_GAME_H
#define CRAWLER_GAME_H

#include <sametick/sametick.h>

enum { MONSTER_RAT, MONSTER_IMP, MONSTER_OGRE };

typedef struct Monster {
  struct Monster* next;
  struct Monster* target;
  int32_t type;
  int32_t position[2];
  int32_t health;
  int32_t stunned;
} Monster;

typedef struct Level {
  uint32_t random;
  int32_t time;
  int32_t intermission; /* Ticks that are left of it. */
  int32_t score;
} Level;

extern Level level;
extern Monster* monsters;
extern int32_t skill;
extern int forgets_stun; /* A planted bug. */

extern sametick_run* driven_run; /* NULL when somebody plays. */
extern sametick_ids* monster_ids;

void* zone_allocate(size_t size);
void zone_free(void* block, size_t size);

Monster* append_monster(void);
void remove_monster(Monster* monster);
void game_main(uint32_t seed);
int read_attack_key(void);

#endif
