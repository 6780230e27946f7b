#ifndef TILED_HAS_SPANS
#define TILED_HAS_SPANS
/* The addresses that a nest may touch: from so many bytes after a pointer, up to so many. */
#define TILED_READS(start, from, to) tiled_span_at((__UINTPTR_TYPE__)(start), from, to, 0)
#define TILED_WRITES(start, from, to) tiled_span_at((__UINTPTR_TYPE__)(start), from, to, 1)
struct tiled_span {
    unsigned long long begin, end;
    int is_written;
};
__attribute__((unused)) static inline struct tiled_span
tiled_span_at(unsigned long long start, long long from, long long to, int is_written) {
    const unsigned long long begin = start + (unsigned long long)from;
    const unsigned long long end = start + (unsigned long long)to;
    const struct tiled_span span = {begin, end, is_written}, everything = {0, ~0ULL, is_written};
    return begin <= end ? span : everything;
}
#endif
