/* AArch64 NEON. */
#ifndef TW_SIMD_NEON_H
#define TW_SIMD_NEON_H

#include <arm_neon.h>

#define VEC_BYTES 16
#define VEC_REGISTERS 32
typedef real vec __attribute__((vector_size(VEC_BYTES)));

#if TW_REAL_BYTES == 8
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }

TW_INLINE bool vec_any_nan(vec a) { return __builtin_isnan(vmaxvq_f64(a)); }
#else
TW_INLINE vec vec_fma(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }

TW_INLINE bool vec_any_nan(vec a) { return __builtin_isnan(vmaxvq_f32(a)); }
#endif

#include "simd/lanes_128.h"

#define TW_QUAD_HEADER "simd/quad_128.h"

#endif
