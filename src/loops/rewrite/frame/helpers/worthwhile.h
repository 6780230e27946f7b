#ifndef TILED_WORTHWHILE
/* Define this as 1 to run the new loops even on sizes too small to gain from them. */
#define TILED_WORTHWHILE(test) (test)
#endif
