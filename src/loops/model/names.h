/* The identifiers that new code must keep clear of. */
#ifndef TW_LOOPS_NAMES_H
#define TW_LOOPS_NAMES_H

#include "loops/model/arena.h"

/* A list that only grows at its head, so a copy of the pointer is a scope. */
typedef struct tw_names {
    const char *name; /* or null, with a sorted table of many: */
    const char *const *table;
    int table_count;
    const struct tw_names *outer;
} tw_names;

bool tw_name_is_taken(const tw_names *names, const char *name);

/* Takes the first that is free of `stem`, `stem_`, `stem_2`, ... A stem such as "g->nx" or "u/v"
 * is first made an identifier. */
const char *tw_take_name(tw_arena *arena, const tw_names **names, const char *stem);

#endif
