/* Vectors of exactly four reals, for blocks whose shape must not depend on the register width.
 *
 *   quad_zero, quad_set, quad_add, quad_mul, quad_fma, quad_any_nan   as for vec.
 *   quad_load(p, n), quad_store(p, q, n)   touch only the first n reals; a load zeroes the rest.
 *   quad_in_register(q)     q, which the compiler will then not load again for each use.
 *   quad_keep(q, bits)      q, with zero in each lane whose bit is clear.
 *   quad_expand(p, bits)    p[0], p[1], ... in the lanes whose bit is set, and anything in the
 *                           others. It may read four reals whatever the bits.
 *   quad_sums(a, b, c, d)   the four sums of lanes.
 *   quad_half(v, which)     only where a vec has eight lanes. */
#ifndef TW_SIMD_QUAD_H
#define TW_SIMD_QUAD_H

#include "simd/simd.h"

/* How many of the lanes below `lane` have their bit set. */
#define QUAD_RANK(bits, lane) __builtin_popcount((bits) & ((1 << (lane)) - 1))
#define QUAD_MASK(bits)                                                                            \
    { -((bits)&1), -((bits) >> 1 & 1), -((bits) >> 2 & 1), -((bits) >> 3 & 1) }
#define QUAD_FOR_ALL_BITS(row)                                                                     \
    {                                                                                              \
        row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7), row(8), row(9), row(10),   \
            row(11), row(12), row(13), row(14), row(15)                                            \
    }

static const _Alignas(32) real_bits quad_masks[16][4] = QUAD_FOR_ALL_BITS(QUAD_MASK);

#include TW_QUAD_HEADER

#endif
