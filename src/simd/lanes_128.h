/* Comparing and rearranging lanes, for instruction sets with 16-byte vectors. */
#ifndef TW_SIMD_LANES_128_H
#define TW_SIMD_LANES_128_H

TW_INLINE vec vec_load_pieces(const real *from, int64_t stride) {
    (void)stride;
    vec piece;
    memcpy(&piece, from, sizeof piece);
    return piece;
}

#if VEC_LANES == 2
TW_INLINE vec vec_zip_low(vec a, vec b) { return (vec){a[0], b[0]}; }
TW_INLINE vec vec_zip_high(vec a, vec b) { return (vec){a[1], b[1]}; }
#else
TW_INLINE vec vec_zip_low(vec a, vec b) { return (vec){a[0], b[0], a[1], b[1]}; }
TW_INLINE vec vec_zip_high(vec a, vec b) { return (vec){a[2], b[2], a[3], b[3]}; }
#endif

typedef real_bits vec_bits __attribute__((vector_size(VEC_BYTES)));

TW_INLINE vec vec_first_where(vec_bits holds, vec a, vec b) {
    return (vec)((holds & (vec_bits)a) | (~holds & (vec_bits)b));
}

TW_INLINE vec vec_max(vec a, vec b) { return vec_first_where(a > b, a, b); }
TW_INLINE vec vec_min(vec a, vec b) { return vec_first_where(a < b, a, b); }

TW_INLINE unsigned vec_equal_lanes(vec a, vec b) {
    unsigned bits = 0;
    TW_UNROLL
    for (int lane = 0; lane < VEC_LANES; lane++)
        bits |= (unsigned)(a[lane] == b[lane]) << lane;
    return bits;
}

#endif
