#include "loops/model/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_UNITS = 2048 };

typedef struct tw_arena_block {
    struct tw_arena_block *next;
    size_t used, units;
    max_align_t memory[];
} block;

tw_status tw_arena_run(tw_arena *arena, tw_status (*work)(void *), void *context) {
    jmp_buf escape;
    jmp_buf *outer = arena->escape;
    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return tw_fail_memory("the model of the loops");
    }
    tw_status status = work(context);
    arena->escape = outer;
    return status;
}

void *tw_arena_take(tw_arena *arena, size_t count, size_t size) {
    size_t units = (count * size + sizeof(max_align_t) - 1) / sizeof(max_align_t);
    block *last = arena->blocks;
    if (!last || last->units - last->used < units) {
        size_t room = units > BLOCK_UNITS ? units : BLOCK_UNITS;
        last = calloc(1, sizeof(block) + room * sizeof(max_align_t));
        if (!last)
            longjmp(*arena->escape, 1);
        last->next = arena->blocks;
        last->units = room;
        arena->blocks = last;
    }
    last->used += units;
    return last->memory + last->used - units;
}

void *tw_arena_copy(tw_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = tw_arena_take(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

/* The capacity is not stored: it is the next power of two. */
void *tw_arena_grow(tw_arena *arena, void *items, int count, size_t size) {
    if (count & (count - 1)) {
        memset((char *)items + count * size, 0, size);
        return items;
    }
    void *larger = tw_arena_take(arena, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *tw_arena_vprint(tw_arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = tw_arena_take(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *tw_arena_print(tw_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = tw_arena_vprint(arena, format, arguments);
    va_end(arguments);
    return text;
}

void tw_arena_free(tw_arena *arena) {
    while (arena->blocks) {
        block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}
