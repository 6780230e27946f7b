#ifndef TILED_WORTHWHILE /* define it as 1 to run the new loops on small sizes too */
#define TILED_WORTHWHILE(test) (test)
#endif
