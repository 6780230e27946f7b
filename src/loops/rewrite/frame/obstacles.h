/* The parts of a file in which no nest can be replaced, whatever it does. */
#ifndef TW_LOOPS_OBSTACLES_H
#define TW_LOOPS_OBSTACLES_H

#include "loops/model/arena.h"

/* How the comment of a rewritten nest starts. */
#define TW_REWRITTEN_MARK "/* tilewright: "

typedef struct tw_obstacle {
    size_t begin, end;
    const char *reason;
    bool is_rewritten;
} tw_obstacle;

typedef struct tw_obstacles {
    int count;
    tw_obstacle *items;
} tw_obstacles;

tw_obstacles tw_find_obstacles(tw_arena *arena, const char *source);

/* The first that shares a byte with that range, or null. */
const tw_obstacle *tw_obstacle_in(const tw_obstacles *obstacles, size_t begin, size_t end);

/* Whether each #if of a text ends in it, and each #else and #endif has its #if there. */
bool tw_conditionals_balance(const char *text);

#endif
