/* x86-64 with AVX2 and FMA. */
#ifndef TW_SIMD_AVX2_H
#define TW_SIMD_AVX2_H

#include <immintrin.h>

#define VEC_BYTES 32
#define VEC_REGISTERS 16
typedef real vec __attribute__((vector_size(VEC_BYTES)));

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_pd(a, b, c); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    __m256i holes = _mm256_cmpeq_epi64((__m256i)v, _mm256_set1_epi64x(TW_HOLE_BITS));
    return _mm256_andnot_pd((__m256d)holes, x);
}
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    __m256i holes = _mm256_cmpeq_epi32((__m256i)v, _mm256_set1_epi32(TW_HOLE_BITS));
    return _mm256_andnot_ps((__m256)holes, x);
}
#endif

#define TW_QUAD_HEADER "simd/quad_x86.h"

#endif
