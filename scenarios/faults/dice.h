/* The seeded generator (SplitMix64) of the games that have an engine of their own. For C and C++. */
#ifndef SAMETICK_FAULTS_DICE_H
#define SAMETICK_FAULTS_DICE_H

#include <stdint.h>

typedef struct Dice {
  uint64_t state;
} Dice;

static inline uint64_t roll_bits(Dice* dice) {
  uint64_t bits = dice->state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

static inline int32_t roll_below(Dice* dice, int32_t limit) {
  return (int32_t)(roll_bits(dice) % (uint64_t)limit);
}

static inline float roll_between(Dice* dice, float low, float high) {
  return low + (high - low) * ((float)(roll_bits(dice) >> 40) / 16777216.0F);
}

#endif
