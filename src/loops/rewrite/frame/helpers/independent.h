#ifndef TILED_HAS_INDEPENDENT
#define TILED_HAS_INDEPENDENT
/* No iteration of the next loop depends on another. */
#if defined __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define TILED_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined __GNUC__
#define TILED_INDEPENDENT _Pragma("GCC ivdep")
#else
#define TILED_INDEPENDENT
#endif
#endif
