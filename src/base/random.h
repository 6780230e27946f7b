/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#ifndef TW_BASE_RANDOM_H
#define TW_BASE_RANDOM_H

#include <stdint.h>

/* Scrambles a word so that each input bit affects every output bit. */
static inline uint64_t tw_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

static inline uint64_t tw_random(uint64_t *state) {
    return tw_mix(*state += UINT64_C(0x9e3779b97f4a7c15));
}

/* In [0, bound). */
static inline int64_t tw_random_below(uint64_t *state, int64_t bound) {
    return (int64_t)(tw_random(state) % (uint64_t)bound);
}

/* In [0, 1). */
static inline double tw_random_unit(uint64_t *state) {
    return (double)(tw_random(state) >> 11) * 0x1p-53;
}

#endif
