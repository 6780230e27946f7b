/* Memory for the encoded panels: a few large blocks, so that they can lie on huge pages. */
#ifndef TW_SPARSE_ARENA_H
#define TW_SPARSE_ARENA_H

#include <stdint.h>

typedef struct tw_arena {
    void *newest; /* each block begins with a pointer to the one before it */
    int64_t used, capacity;
} tw_arena;

/* `bytes` aligned to a cache line, or null. `expected` is about how much more will be taken after
 * that, and sizes a new block. Calls on one arena must not overlap. */
void *tw_arena_take(tw_arena *arena, int64_t bytes, int64_t expected);
void tw_arena_free(tw_arena *arena);

#endif
