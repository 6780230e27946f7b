/* Quads for AVX2 and AVX-512: one register, of 256 bits for doubles and 128 for floats. */
#ifndef TW_SIMD_QUAD_X86_H
#define TW_SIMD_QUAD_X86_H

typedef real quad __attribute__((vector_size(4 * TW_REAL_BYTES)));
typedef real_bits quad_bits __attribute__((vector_size(4 * TW_REAL_BYTES)));

TW_INLINE quad quad_zero(void) { return (quad){0}; }
TW_INLINE quad quad_set(real value) { return (quad){value, value, value, value}; }
TW_INLINE quad quad_add(quad a, quad b) { return a + b; }
TW_INLINE quad quad_mul(quad a, quad b) { return a * b; }

TW_INLINE quad quad_in_register(quad q) {
    __asm__("" : "+v"(q));
    return q;
}

#if VEC_LANES == 8
TW_INLINE quad quad_half(vec v, int which) {
    return which ? (quad){v[4], v[5], v[6], v[7]} : (quad){v[0], v[1], v[2], v[3]};
}
#endif

TW_INLINE quad quad_keep(quad q, unsigned bits) {
    const real_bits *mask = quad_masks[bits];
    return (quad)((quad_bits)q & (quad_bits){mask[0], mask[1], mask[2], mask[3]});
}

/* Partial stores are built from plain ones, because masked stores are slow on AMD processors, and
 * partial loads match them so that a load can be fed from the store before it. */
#if TW_REAL_BYTES == 8

TW_INLINE quad quad_fma(quad a, quad b, quad c) { return _mm256_fmadd_pd(a, b, c); }

TW_INLINE bool quad_any_nan(quad a) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, a, _CMP_UNORD_Q));
}

TW_INLINE quad quad_load(const real *from, int count) {
    if (count == 4)
        return _mm256_loadu_pd(from);
    quad low = _mm256_zextpd128_pd256(count == 1 ? _mm_load_sd(from) : _mm_loadu_pd(from));
    return count == 3 ? (quad)_mm256_blend_pd(low, _mm256_set1_pd(from[2]), 4) : low;
}

TW_INLINE void quad_store(real *to, quad q, int count) {
    if (count == 4)
        _mm256_storeu_pd(to, q);
    else if (count >= 2)
        _mm_storeu_pd(to, _mm256_castpd256_pd128(q));
    if (count % 2)
        to[count - 1] = q[count - 1];
}

#define QUAD_HALVES(bits, lane) 2 * QUAD_RANK(bits, lane), 2 * QUAD_RANK(bits, lane) + 1
#define QUAD_SHUFFLE(bits)                                                                         \
    { 0, 1, QUAD_HALVES(bits, 1), QUAD_HALVES(bits, 2), QUAD_HALVES(bits, 3) }

TW_INLINE quad quad_expand(const real *from, unsigned bits) {
    static const __v8si shuffles[16] = QUAD_FOR_ALL_BITS(QUAD_SHUFFLE);
    return (quad)_mm256_permutevar8x32_ps((__m256)_mm256_loadu_pd(from), (__m256i)shuffles[bits]);
}

TW_INLINE quad quad_sums(quad a, quad b, quad c, quad d) {
    quad ab = _mm256_blend_pd(a, b, 10) + _mm256_shuffle_pd(a, b, 5);
    quad cd = _mm256_blend_pd(c, d, 10) + _mm256_shuffle_pd(c, d, 5);
    return _mm256_blend_pd(ab, cd, 12) + _mm256_permute2f128_pd(ab, cd, 0x21);
}

#else

TW_INLINE quad quad_fma(quad a, quad b, quad c) { return _mm_fmadd_ps(a, b, c); }

TW_INLINE bool quad_any_nan(quad a) { return _mm_movemask_ps(_mm_cmpunord_ps(a, a)); }

TW_INLINE quad quad_load(const real *from, int count) {
    if (count == 4)
        return _mm_loadu_ps(from);
    quad low = count == 1 ? (quad)_mm_load_ss(from) : (quad)_mm_loadu_si64(from);
    return count == 3 ? (quad)_mm_insert_ps(low, _mm_load_ss(from + 2), 0x20) : low;
}

TW_INLINE void quad_store(real *to, quad q, int count) {
    if (count == 4)
        _mm_storeu_ps(to, q);
    else if (count >= 2)
        _mm_storeu_si64(to, (__m128i)q);
    if (count % 2)
        to[count - 1] = q[count - 1];
}

#define QUAD_SHUFFLE(bits)                                                                         \
    { 0, QUAD_RANK(bits, 1), QUAD_RANK(bits, 2), QUAD_RANK(bits, 3) }

TW_INLINE quad quad_expand(const real *from, unsigned bits) {
    static const quad_bits shuffles[16] = QUAD_FOR_ALL_BITS(QUAD_SHUFFLE);
    return _mm_permutevar_ps(_mm_loadu_ps(from), (__m128i)shuffles[bits]);
}

TW_INLINE quad quad_sums(quad a, quad b, quad c, quad d) {
    quad ab = _mm_unpacklo_ps(a, b) + _mm_unpackhi_ps(a, b);
    quad cd = _mm_unpacklo_ps(c, d) + _mm_unpackhi_ps(c, d);
    return _mm_movelh_ps(ab, cd) + _mm_movehl_ps(cd, ab);
}

#endif

#endif
