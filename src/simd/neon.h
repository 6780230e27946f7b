/* AArch64 NEON. */
#ifndef TW_SIMD_NEON_H
#define TW_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_BYTES 16
#define VEC_REGISTERS 32
typedef real vec __attribute__((vector_size(VEC_BYTES)));

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    return (vec)vbicq_u64((uint64x2_t)x, vceqq_s64((int64x2_t)v, vdupq_n_s64(TW_HOLE_BITS)));
}
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    return (vec)vbicq_u32((uint32x4_t)x, vceqq_s32((int32x4_t)v, vdupq_n_s32(TW_HOLE_BITS)));
}
#endif

#define TW_QUAD_HEADER "simd/quad_128.h"

#endif
