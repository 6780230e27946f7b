/* Selecting, comparing and transposing the lanes of vectors. */
#ifndef TW_SIMD_LANES_H
#define TW_SIMD_LANES_H

#include "simd/simd.h"

/* What a comparison of vectors gives: all ones in the lanes where it holds. */
typedef real_bits vec_mask __attribute__((vector_size(VEC_BYTES)));

/* The reals in 16 bytes. */
enum { VEC_PIECE = 16 / TW_REAL_BYTES };

/* f(0, x), f(1, x), ... for each lane. */
#define VEC_LIST2(f, x, i) f(i, x), f((i) + 1, x)
#define VEC_LIST4(f, x, i) VEC_LIST2(f, x, i), VEC_LIST2(f, x, (i) + 2)
#define VEC_LIST8(f, x, i) VEC_LIST4(f, x, i), VEC_LIST4(f, x, (i) + 4)
#if VEC_LANES == 2
#define VEC_LIST(f, x) VEC_LIST2(f, x, 0)
#elif VEC_LANES == 4
#define VEC_LIST(f, x) VEC_LIST4(f, x, 0)
#elif VEC_LANES == 8
#define VEC_LIST(f, x) VEC_LIST8(f, x, 0)
#else
#define VEC_LIST(f, x) VEC_LIST8(f, x, 0), VEC_LIST8(f, x, 8)
#endif

#define VEC_PARTNER(lane, distance) ((lane) ^ (distance))
/* Exchanges the lanes that are a constant power of two apart. */
#ifdef __clang__
#define vec_exchange(v, distance)                                                                  \
    __builtin_shufflevector(v, v, VEC_LIST(VEC_PARTNER, (distance) % VEC_LANES))
#else
#define vec_exchange(v, distance) __builtin_shuffle(v, (vec_mask){VEC_LIST(VEC_PARTNER, distance)})
#endif

TW_INLINE vec_mask vec_lane_numbers(void) { return (vec_mask){VEC_LIST(VEC_PARTNER, 0)}; }

TW_INLINE vec vec_select(vec_mask mask, vec yes, vec no) {
    return (vec)((mask & (vec_mask)yes) | (~mask & (vec_mask)no));
}

TW_INLINE vec vec_abs(vec v) { return (vec)((vec_mask)v & ~TW_SIGN_BIT); }

/* The largest lane, in all lanes. If one is NaN, the result means nothing. */
TW_INLINE vec vec_largest(vec v) {
    if (VEC_LANES > 8)
        v = vec_max(vec_exchange(v, 8), v);
    if (VEC_LANES > 4)
        v = vec_max(vec_exchange(v, 4), v);
    if (VEC_LANES > 2)
        v = vec_max(vec_exchange(v, 2), v);
    return vec_max(vec_exchange(v, 1), v);
}

/* The sum of the lanes, added in pairs. */
TW_INLINE real vec_total(vec v) {
    if (VEC_LANES > 8)
        v += vec_exchange(v, 8);
    if (VEC_LANES > 4)
        v += vec_exchange(v, 4);
    if (VEC_LANES > 2)
        v += vec_exchange(v, 2);
    return v[0] + v[1];
}

/* Lane i of columns[j] is from[i * stride + j]. */
TW_INLINE void vec_load_transposed(const real *from, int64_t stride, vec columns[VEC_PIECE]) {
    TW_UNROLL
    for (int i = 0; i < VEC_PIECE; i++)
        columns[i] = vec_load_pieces(from + i * stride, VEC_PIECE * stride);
    TW_UNROLL
    for (int round = 1; round < VEC_PIECE; round *= 2) {
        vec zipped[VEC_PIECE];
        TW_UNROLL
        for (int i = 0; i < VEC_PIECE / 2; i++) {
            zipped[2 * i] = vec_zip_low(columns[i], columns[i + VEC_PIECE / 2]);
            zipped[2 * i + 1] = vec_zip_high(columns[i], columns[i + VEC_PIECE / 2]);
        }
        TW_UNROLL
        for (int i = 0; i < VEC_PIECE; i++)
            columns[i] = zipped[i];
    }
}

#endif
