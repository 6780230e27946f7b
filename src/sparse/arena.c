#include "sparse/arena.h"

#include "base/arithmetic.h"
#include "base/memory.h"

enum { LARGEST_BLOCK = 32 << 20 };

void *tw_arena_take(tw_arena *arena, int64_t bytes, int64_t expected) {
    bytes = tw_round_up(bytes, TW_ALIGNMENT);
    if (!arena->newest || arena->used + bytes > arena->capacity) {
        /* A wrong guess then wastes no more than the arena already holds. */
        int64_t room = tw_min(expected, tw_min(LARGEST_BLOCK, 64 * bytes + 2 * arena->capacity));
        int64_t capacity = TW_ALIGNMENT + bytes + room;
        void **block = tw_allocate(capacity, 1);
        if (!block)
            return NULL;
        *block = arena->newest;
        *arena = (tw_arena){block, TW_ALIGNMENT, capacity};
    }
    arena->used += bytes;
    return (char *)arena->newest + arena->used - bytes;
}

void tw_arena_free(tw_arena *arena) {
    while (arena->newest) {
        void **block = arena->newest;
        arena->newest = *block;
        tw_free(block);
    }
}
