/* x86-64 with AVX-512 (F, VL, DQ and BW). Test builds can run it on AVX2, through SIMDe. */
#ifndef TW_SIMD_AVX512_H
#define TW_SIMD_AVX512_H

#ifdef TW_NARROW_VECTORS
#include "simd/avx2.h"
#else

#include <immintrin.h>

#ifdef TW_EMULATE_AVX512
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>
#define AVX512(name) simde##name
#else
#define AVX512(name) name
#endif

#define VEC_BYTES 64
#define VEC_REGISTERS 32
typedef real vec __attribute__((vector_size(VEC_BYTES)));

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return AVX512(_mm512_fmadd_pd)(a, b, c); }

TW_INLINE bool vec_any_nan(vec a) { return AVX512(_mm512_cmp_pd_mask)(a, a, _CMP_UNORD_Q); }
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return AVX512(_mm512_fmadd_ps)(a, b, c); }

TW_INLINE bool vec_any_nan(vec a) { return AVX512(_mm512_cmp_ps_mask)(a, a, _CMP_UNORD_Q); }
#endif

TW_INLINE vec vec_load_pieces(const real *from, int64_t stride) {
    __m512 all = AVX512(_mm512_castps128_ps512)(_mm_loadu_ps((const float *)from));
    all = AVX512(_mm512_insertf32x4)(all, _mm_loadu_ps((const float *)(from + stride)), 1);
    all = AVX512(_mm512_insertf32x4)(all, _mm_loadu_ps((const float *)(from + 2 * stride)), 2);
    return (vec)AVX512(_mm512_insertf32x4)(all, _mm_loadu_ps((const float *)(from + 3 * stride)),
                                           3);
}

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_zip_low(vec a, vec b) { return AVX512(_mm512_unpacklo_pd)(a, b); }
TW_INLINE vec vec_zip_high(vec a, vec b) { return AVX512(_mm512_unpackhi_pd)(a, b); }
TW_INLINE vec vec_max(vec a, vec b) { return AVX512(_mm512_max_pd)(a, b); }
TW_INLINE vec vec_min(vec a, vec b) { return AVX512(_mm512_min_pd)(a, b); }

TW_INLINE unsigned vec_equal_lanes(vec a, vec b) {
    return AVX512(_mm512_cmp_pd_mask)(a, b, _CMP_EQ_OQ);
}
#else
TW_INLINE vec vec_zip_low(vec a, vec b) { return AVX512(_mm512_unpacklo_ps)(a, b); }
TW_INLINE vec vec_zip_high(vec a, vec b) { return AVX512(_mm512_unpackhi_ps)(a, b); }
TW_INLINE vec vec_max(vec a, vec b) { return AVX512(_mm512_max_ps)(a, b); }
TW_INLINE vec vec_min(vec a, vec b) { return AVX512(_mm512_min_ps)(a, b); }

TW_INLINE unsigned vec_equal_lanes(vec a, vec b) {
    return AVX512(_mm512_cmp_ps_mask)(a, b, _CMP_EQ_OQ);
}
#endif

/* SIMDe's masked loads read the whole vector. */
#ifndef TW_EMULATE_AVX512
#define VEC_HAS_MASKED_LOADS
#define VEC_HAS_MASKED_STORES
#if TW_REAL_BYTES == 8
TW_INLINE vec vec_load_first(const real *from, int count) {
    return _mm512_maskz_loadu_pd((1U << count) - 1, from);
}

TW_INLINE void vec_store_first(real *to, vec value, int count) {
    _mm512_mask_storeu_pd(to, (1U << count) - 1, value);
}
#else
TW_INLINE vec vec_load_first(const real *from, int count) {
    return _mm512_maskz_loadu_ps((1U << count) - 1, from);
}

TW_INLINE void vec_store_first(real *to, vec value, int count) {
    _mm512_mask_storeu_ps(to, (1U << count) - 1, value);
}
#endif
#endif

#define TW_QUAD_HEADER "simd/quad_x86.h"

#endif

#endif
