#ifndef TILED_HELPER
#define TILED_HELPER __attribute__((__unused__)) static inline
TILED_HELPER long long tiled_min(long long a, long long b) { return a < b ? a : b; }
TILED_HELPER long long tiled_max(long long a, long long b) { return a > b ? a : b; }
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define TILED_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define TILED_INDEPENDENT _Pragma("GCC ivdep")
#endif
#ifdef _OPENMP
#define TILED_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TILED_OMP(...) TILED_PRAGMA(omp __VA_ARGS__)
#else
#define TILED_OMP(...)
#endif
#endif
