/* Any processor: 16-byte vectors that the compiler maps to what the baseline has. */
#ifndef TW_SIMD_PORTABLE_H
#define TW_SIMD_PORTABLE_H

#define VEC_BYTES 16
#define VEC_REGISTERS 16
typedef real vec __attribute__((vector_size(VEC_BYTES)));

TW_INLINE vec vec_fma(vec a, vec b, vec c) { return a * b + c; }

TW_INLINE bool vec_any_nan(vec a) {
    bool any = false;
    TW_UNROLL
    for (int lane = 0; lane < VEC_LANES; lane += 2)
        any |= __builtin_isunordered(a[lane], a[lane + 1]);
    return any;
}

#include "simd/lanes_128.h"

#define TW_QUAD_HEADER "simd/quad_128.h"

#endif
