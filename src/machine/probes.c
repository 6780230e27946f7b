#include "machine/probes.h"

#include "simd/simd.h"

/* Enough independent chains to hide the latency of two FMA units, or of four on NEON. */
enum { CHAINS = VEC_REGISTERS * 3 / 4, READ_CHAINS = 8 };

/* A result that is stored to a volatile cannot be optimised away. */
TW_INLINE void keep(const vec *sums, int count) {
    vec total = vec_zero();
    TW_UNROLL
    for (int i = 0; i < count; i++)
        total += sums[i];
    volatile real kept = vec_sum(total);
    (void)kept;
}

static double multiply_add(int64_t rounds) {
    volatile real opaque = 0.5F;
    vec factor = vec_set(opaque);
    vec sums[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        sums[i] = vec_set(opaque + (real)i);
    for (int64_t round = 0; round < rounds; round++) {
#pragma GCC unroll 24
        for (int i = 0; i < CHAINS; i++)
            sums[i] = vec_fma(sums[i], factor, factor);
    }
    keep(sums, CHAINS);
    return 2.0 * VEC_BYTES / TW_REAL_BYTES * CHAINS * (double)rounds;
}

TW_INLINE void read_streams(const real *data, int64_t count, int streams) {
    const int64_t length = count / streams;
    const int64_t step = READ_CHAINS / streams;
    vec sums[READ_CHAINS] = {0};
    for (int64_t at = 0; at < length; at += step * VEC_LANES) {
        TW_UNROLL
        for (int i = 0; i < READ_CHAINS; i++)
            sums[i] += vec_load(data + i / step * length + at + i % step * VEC_LANES);
    }
    keep(sums, READ_CHAINS);
}

static void read_data(const void *data, int64_t bytes, int streams) {
    if (streams == 1)
        read_streams(data, bytes / TW_REAL_BYTES, 1);
    else
        read_streams(data, bytes / TW_REAL_BYTES, 4);
}

const tw_probes TW_VARIANT(tw_probes) = {VEC_BYTES, multiply_add, read_data};
