/* Memory that is freed all at once, for trees with many small, shared parts. */
#ifndef TW_LOOPS_ARENA_H
#define TW_LOOPS_ARENA_H

#include "base/status.h"

#include <setjmp.h>
#include <stdarg.h>

/* Starts zeroed. It serves one thread at a time. */
typedef struct tw_arena {
    struct tw_arena_block *blocks;
    jmp_buf *escape;
} tw_arena;

/* Runs `work`. If the arena runs out of memory, the work ends there with TW_NO_MEMORY, so that no
 * allocation needs a check. Never allocate in a callback from libclang, which is C++. */
tw_status tw_arena_run(tw_arena *arena, tw_status (*work)(void *), void *context);

/* Zeroed memory. Only for work under tw_arena_run. */
__attribute__((returns_nonnull)) void *tw_arena_take(tw_arena *arena, size_t count, size_t size);
#define TW_NEW(arena, type, count) ((type *)tw_arena_take(arena, count, sizeof(type)))

__attribute__((returns_nonnull)) void *tw_arena_copy(tw_arena *arena, const void *items,
                                                     size_t count, size_t size);
#define TW_COPY(arena, items, count)                                                               \
    tw_arena_copy(arena, items, count, sizeof(__typeof__(*(items))))

/* Makes room for one more item in an array of `count` that only this function has allocated. */
__attribute__((returns_nonnull)) void *tw_arena_grow(tw_arena *arena, void *items, int count,
                                                     size_t size);
/* Adds a zeroed item, and gives its address. */
#define TW_APPEND(arena, items, count)                                                             \
    ((items) = tw_arena_grow(arena, items, count, sizeof(__typeof__(*(items)))),                   \
     &(items)[(count)++])

__attribute__((format(printf, 2, 3), returns_nonnull)) char *
tw_arena_print(tw_arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0), returns_nonnull)) char *
tw_arena_vprint(tw_arena *arena, const char *format, va_list arguments);

/* "a", "a, b", ...; `list` may be null. */
static inline const char *tw_add_to_list(tw_arena *arena, const char *list, const char *item) {
    return list ? tw_arena_print(arena, "%s, %s", list, item) : item;
}

void tw_arena_free(tw_arena *arena);

#endif
