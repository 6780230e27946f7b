#ifndef TILED_HAS_SCRATCH
#define TILED_HAS_SCRATCH
/* Null, or memory in which tiled_align finds so many bytes. */
TILED_HELPER void *tiled_allocate(double bytes) {
    if (!(bytes >= 0 && bytes < (double)(__SIZE_MAX__ / 4)))
        return 0;
    return __builtin_malloc((__SIZE_TYPE__)bytes + 64);
}
TILED_HELPER char *tiled_align(void *memory) {
    return __builtin_assume_aligned((char *)memory + (0 - (__UINTPTR_TYPE__)memory) % 64, 64);
}
#endif
