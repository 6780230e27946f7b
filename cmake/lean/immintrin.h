/* Stands in for the compiler's header in quick builds. That one takes longer to read than most
 * kernels take to compile, and src/simd needs only these parts of it. The code is the same. */
#ifndef _IMMINTRIN_H_INCLUDED
/* The parts insist on these, GCC's on the first and Clang's on the second. */
#define _IMMINTRIN_H_INCLUDED
#define __IMMINTRIN_H

#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <fmaintrin.h>

#if defined(__AVX512F__) || defined(TW_EMULATE_AVX512)
#include <avx512fintrin.h>
#endif

#endif
