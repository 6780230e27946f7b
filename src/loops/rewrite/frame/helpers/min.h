#ifndef TILED_HAS_MIN
#define TILED_HAS_MIN
__attribute__((unused)) static inline long long tiled_min(long long a, long long b) {
    return a < b ? a : b;
}
#endif
