#ifndef TILED_HAS_OMP
#define TILED_HAS_OMP
#ifdef _OPENMP
#define TILED_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TILED_OMP(...) TILED_PRAGMA(omp __VA_ARGS__)
#else
#define TILED_OMP(...)
#endif
#endif
