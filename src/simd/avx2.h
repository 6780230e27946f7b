/* x86-64 with AVX2 and FMA. */
#ifndef TW_SIMD_AVX2_H
#define TW_SIMD_AVX2_H

#include <immintrin.h>

#define VEC_BYTES 32
#define VEC_REGISTERS 16
typedef real vec __attribute__((vector_size(VEC_BYTES)));

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_pd(a, b, c); }

TW_INLINE bool vec_any_nan(vec a) { return _mm256_movemask_pd(_mm256_cmp_pd(a, a, _CMP_UNORD_Q)); }
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }

TW_INLINE bool vec_any_nan(vec a) { return _mm256_movemask_ps(_mm256_cmp_ps(a, a, _CMP_UNORD_Q)); }
#endif

#define VEC_HAS_MASKED_LOADS
TW_INLINE vec vec_load_first(const real *from, int count) {
#if TW_REAL_BYTES == 8
    return _mm256_maskload_pd(from, (__m256i)((__v4di){0, 1, 2, 3} < count));
#else
    return _mm256_maskload_ps(from, (__m256i)((__v8si){0, 1, 2, 3, 4, 5, 6, 7} < count));
#endif
}

TW_INLINE vec vec_load_pieces(const real *from, int64_t stride) {
    return (vec)_mm256_loadu2_m128i((const __m128i_u *)(from + stride), (const __m128i_u *)from);
}

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_zip_low(vec a, vec b) { return _mm256_unpacklo_pd(a, b); }
TW_INLINE vec vec_zip_high(vec a, vec b) { return _mm256_unpackhi_pd(a, b); }
TW_INLINE vec vec_max(vec a, vec b) { return _mm256_max_pd(a, b); }
TW_INLINE vec vec_min(vec a, vec b) { return _mm256_min_pd(a, b); }

TW_INLINE unsigned vec_equal_lanes(vec a, vec b) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ));
}
#else
TW_INLINE vec vec_zip_low(vec a, vec b) { return _mm256_unpacklo_ps(a, b); }
TW_INLINE vec vec_zip_high(vec a, vec b) { return _mm256_unpackhi_ps(a, b); }
TW_INLINE vec vec_max(vec a, vec b) { return _mm256_max_ps(a, b); }
TW_INLINE vec vec_min(vec a, vec b) { return _mm256_min_ps(a, b); }

TW_INLINE unsigned vec_equal_lanes(vec a, vec b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}
#endif

#define TW_QUAD_HEADER "simd/quad_x86.h"

#endif
