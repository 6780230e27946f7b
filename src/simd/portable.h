/* Any processor: 16-byte vectors that the compiler maps to what the baseline has. */
#ifndef TW_SIMD_PORTABLE_H
#define TW_SIMD_PORTABLE_H

#define VEC_BYTES 16
#define VEC_REGISTERS 16
typedef real vec __attribute__((vector_size(VEC_BYTES)));
typedef real_bits vec_bits __attribute__((vector_size(VEC_BYTES)));

TW_INLINE vec vec_fma(vec a, vec b, vec c) { return a * b + c; }

TW_INLINE vec vec_drop_holes(vec v, vec x) {
    return (vec)((vec_bits)x & ((vec_bits)v != TW_HOLE_BITS));
}

#define TW_QUAD_HEADER "simd/quad_128.h"

#endif
