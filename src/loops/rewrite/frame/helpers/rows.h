#ifndef TILED_HAS_ROWS
#define TILED_HAS_ROWS
/* A list of spans, with as much room again for sorting. Without memory, count passes room. */
struct tiled_rows {
    struct tiled_span *spans;
    __SIZE_TYPE__ count, room;
};
TILED_HELPER void tiled_add(struct tiled_rows *rows, struct tiled_span s) {
    if (rows->count == rows->room && rows->room < __SIZE_MAX__ / 8 / sizeof s) {
        const __SIZE_TYPE__ room = 2 * rows->room + 512;
        struct tiled_span *larger = __builtin_realloc(rows->spans, 2 * room * sizeof s);
        rows->spans = larger ? larger : rows->spans;
        rows->room = larger ? room : rows->room;
    }
    if (rows->count < rows->room)
        rows->spans[rows->count] = s;
    rows->count += rows->count <= rows->room;
}
/* The end of the spans that are in order from `first` on, once a falling start is reversed. */
static inline struct tiled_span *tiled_run(struct tiled_span *first, const struct tiled_span *end) {
    struct tiled_span *next = first + (first < end);
    while (next < end && next->begin < next[-1].begin)
        next++;
    for (struct tiled_span *low = first, *high = next; high - low > 1; low++) {
        const struct tiled_span spare = *--high;
        *high = *low;
        *low = spare;
    }
    while (next < end && next->begin >= next[-1].begin)
        next++;
    return next;
}
/* Rows mostly lie in a few ordered runs, so merging those is quick. */
static inline const struct tiled_span *tiled_sort(struct tiled_span *spans, __SIZE_TYPE__ count) {
    struct tiled_span *from = spans, *to = spans + count;
    while (tiled_run(from, from + count) < from + count) {
        struct tiled_span *const merged = to;
        for (struct tiled_span *a = from, *b; a < from + count; a = b) {
            b = tiled_run(a, from + count);
            const struct tiled_span *a_end = b, *b_end = tiled_run(b, from + count);
            while (a < a_end || b < b_end)
                *to++ = b == b_end || (a < a_end && a->begin <= b->begin) ? *a++ : *b++;
        }
        to = from;
        from = merged;
    }
    return from;
}
/* Whether no written span meets another. It frees the list. */
__attribute__((__unused__, __noinline__)) static int tiled_rows_apart(struct tiled_rows rows) {
    int are_apart = rows.count <= rows.room;
    const struct tiled_span *s = are_apart && rows.count ? tiled_sort(rows.spans, rows.count) : 0;
    unsigned long long any_end = 0, written_end = 0;
    for (__SIZE_TYPE__ k = 0; are_apart && k < rows.count; k++) {
        are_apart = s[k].begin >= (s[k].is_written ? any_end : written_end);
        any_end = s[k].end > any_end ? s[k].end : any_end;
        written_end = s[k].is_written ? s[k].end : written_end;
    }
    __builtin_free(rows.spans);
    return are_apart;
}
#endif
