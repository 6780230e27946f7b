#ifndef TILED_WORTHWHILE /* define it as 1 to run the new loops on small sizes too */
#if __GNUC__ >= 9 && !defined __clang__
/* At even odds, gcc would neglect the old loops for the deeper new ones. The braces keep it from
 * applying the odds to each part of the test. */
#define TILED_WORTHWHILE(test) __builtin_expect_with_probability((int){test}, 1, 0.02)
#else
#define TILED_WORTHWHILE(test) (test)
#endif
#endif
