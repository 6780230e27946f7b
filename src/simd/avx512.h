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

/* SIMDe's masked loads read the whole vector. */
#ifndef TW_EMULATE_AVX512
#define VEC_HAS_MASKED_LOADS
#if TW_REAL_BYTES == 8
TW_INLINE vec vec_load_first(const real *from, int count) {
    return _mm512_maskz_loadu_pd((1U << count) - 1, from);
}
#else
TW_INLINE vec vec_load_first(const real *from, int count) {
    return _mm512_maskz_loadu_ps((1U << count) - 1, from);
}
#endif
#endif

#define TW_QUAD_HEADER "simd/quad_x86.h"

#endif

#endif
