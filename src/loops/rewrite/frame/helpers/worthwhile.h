#ifndef TILED_WORTHWHILE /* define it as 1 to run the new loops on small sizes too */
#if __GNUC__ >= 9 && !defined __clang__
/* At better odds gcc neglects the old loops, and at much worse ones the new. The braces keep it
 * from applying the odds to each part of the test. */
#define TILED_WORTHWHILE(test) __builtin_expect_with_probability((int){test}, 1, 0.2)
#else
#define TILED_WORTHWHILE(test) (test)
#endif
#endif
