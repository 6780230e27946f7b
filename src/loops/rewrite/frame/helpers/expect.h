#ifndef TILED_EXPECT
#if __GNUC__ >= 9 || __clang_major__ >= 11
#define TILED_EXPECT(test, k) __builtin_expect_with_probability(test, k, 0.9999)
#else
#define TILED_EXPECT(test, k) __builtin_expect(test, k)
#endif
#endif
