#ifndef TILED_READS /* the bytes that a nest may touch, counted from a pointer */
#define TILED_READS(start, from, to) tiled_span_at((__UINTPTR_TYPE__)(start), from, to, 0)
#define TILED_WRITES(start, from, to) tiled_span_at((__UINTPTR_TYPE__)(start), from, to, 1)
struct tiled_span {
    unsigned long long begin, end, is_written;
};
TILED_HELPER struct tiled_span tiled_span_at(unsigned long long at, long long from, long long to,
                                             unsigned writes) {
    struct tiled_span s = {at + (unsigned long long)from, at + (unsigned long long)to, writes};
    return s.begin <= s.end ? s : (struct tiled_span){0, ~0ULL, writes};
}
__attribute__((__unused__, __noinline__)) static int tiled_apart(int count,
                                                                 struct tiled_span *spans) {
    for (const struct tiled_span *a = spans; a < spans + count; a++)
        for (const struct tiled_span *b = spans; b < a; b++)
            if ((a->is_written || b->is_written) && a->begin < b->end && b->begin < a->end)
                return 0;
    return 1;
}
#endif
