/* x86-64 with AVX-512 (F, VL, DQ and BW). Test builds can run it on AVX2, through SIMDe. */
#ifndef TW_SIMD_AVX512_H
#define TW_SIMD_AVX512_H

#include <immintrin.h>

#ifdef TW_EMULATE_AVX512
#include <simde/x86/avx512/cmpeq.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/set1.h>
#define AVX512(name) simde##name
#else
#define AVX512(name) name
#endif

#define VEC_BYTES 64
#define VEC_REGISTERS 32
typedef real vec __attribute__((vector_size(VEC_BYTES)));
typedef AVX512(__m512i) vec_bits;

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return AVX512(_mm512_fmadd_pd)(a, b, c); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    vec_bits hole = AVX512(_mm512_set1_epi64)(TW_HOLE_BITS);
    return AVX512(_mm512_mask_mov_pd)(x, AVX512(_mm512_cmpeq_epi64_mask)((vec_bits)v, hole),
                                      (vec){0});
}
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return AVX512(_mm512_fmadd_ps)(a, b, c); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    vec_bits hole = AVX512(_mm512_set1_epi32)(TW_HOLE_BITS);
    return AVX512(_mm512_mask_mov_ps)(x, AVX512(_mm512_cmpeq_epi32_mask)((vec_bits)v, hole),
                                      (vec){0});
}
#endif

#define TW_QUAD_HEADER "simd/quad_x86.h"

#endif
