#ifndef TILED_HAS_APART
#define TILED_HAS_APART
/* Whether no written span meets another. */
__attribute__((unused, noinline)) static int tiled_apart(int count, struct tiled_span *spans) {
    for (const struct tiled_span *a = spans; a < spans + count; a++)
        for (const struct tiled_span *b = spans; b < a; b++)
            if ((a->is_written || b->is_written) && a->begin < b->end && b->begin < a->end)
                return 0;
    return 1;
}
#endif
