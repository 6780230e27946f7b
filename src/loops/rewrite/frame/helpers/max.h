#ifndef TILED_HAS_MAX
#define TILED_HAS_MAX
__attribute__((unused)) static inline long long tiled_max(long long a, long long b) {
    return a > b ? a : b;
}
#endif
