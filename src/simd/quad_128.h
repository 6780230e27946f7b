/* Quads for instruction sets with 16-byte vectors: one vec of floats, or two of doubles. */
#ifndef TW_SIMD_QUAD_128_H
#define TW_SIMD_QUAD_128_H

enum { QUAD_PARTS = 4 / VEC_LANES };

typedef struct quad {
    vec part[QUAD_PARTS];
} quad;

typedef real_bits quad_part_bits __attribute__((vector_size(VEC_BYTES)));

#define QUAD_LANE(q, lane) (q).part[(lane) / VEC_LANES][(lane) % VEC_LANES]
#define QUAD_EACH_PART(i) TW_UNROLL for (int i = 0; (i) < QUAD_PARTS; (i)++)

TW_INLINE quad quad_from(real a, real b, real c, real d) {
#if VEC_LANES == 4
    return (quad){{{a, b, c, d}}};
#else
    return (quad){{{a, b}, {c, d}}};
#endif
}

TW_INLINE quad quad_set(real value) { return quad_from(value, value, value, value); }
TW_INLINE quad quad_zero(void) { return quad_set(0); }

TW_INLINE quad quad_in_register(quad q) { return q; }

TW_INLINE quad quad_add(quad a, quad b) {
    QUAD_EACH_PART(i) { a.part[i] += b.part[i]; }
    return a;
}

TW_INLINE quad quad_mul(quad a, quad b) {
    QUAD_EACH_PART(i) { a.part[i] *= b.part[i]; }
    return a;
}

TW_INLINE quad quad_fma(quad a, quad b, quad c) {
    QUAD_EACH_PART(i) { c.part[i] = vec_fma(a.part[i], b.part[i], c.part[i]); }
    return c;
}

TW_INLINE bool quad_any_nan(quad q) {
    bool any = false;
    QUAD_EACH_PART(i) { any |= vec_any_nan(q.part[i]); }
    return any;
}

TW_INLINE quad quad_keep(quad q, unsigned bits) {
    const quad_part_bits *mask = (const quad_part_bits *)quad_masks[bits];
    QUAD_EACH_PART(i) { q.part[i] = (vec)((quad_part_bits)q.part[i] & mask[i]); }
    return q;
}

TW_INLINE quad quad_load(const real *from, int count) {
    return quad_from(from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                     count > 3 ? from[3] : 0);
}

TW_INLINE void quad_store(real *to, quad q, int count) {
    int lane = 0;
    TW_UNROLL
    for (; lane + VEC_LANES <= count; lane += VEC_LANES)
        vec_store(to + lane, q.part[lane / VEC_LANES]);
    TW_UNROLL
    for (; lane < count; lane++)
        to[lane] = QUAD_LANE(q, lane);
}

#define QUAD_RANKS(bits)                                                                           \
    { 0, QUAD_RANK(bits, 1), QUAD_RANK(bits, 2), QUAD_RANK(bits, 3) }

TW_INLINE quad quad_expand(const real *from, unsigned bits) {
    static const uint8_t ranks[16][4] = QUAD_FOR_ALL_BITS(QUAD_RANKS);
    const uint8_t *rank = ranks[bits];
    return quad_from(from[0], from[rank[1]], from[rank[2]], from[rank[3]]);
}

TW_INLINE real quad_sum(quad q) {
    return (QUAD_LANE(q, 0) + QUAD_LANE(q, 2)) + (QUAD_LANE(q, 1) + QUAD_LANE(q, 3));
}

TW_INLINE quad quad_sums(quad a, quad b, quad c, quad d) {
    return quad_from(quad_sum(a), quad_sum(b), quad_sum(c), quad_sum(d));
}

#endif
