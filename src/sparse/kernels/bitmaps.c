/* Brinkers' compressed blocks (CBCOO): a shuffle from a table spreads each column of a 4x4 block
 * over the lanes of its rows. */
#include "simd/quad.h"
#include "sparse/kernels/run.h"

TW_INLINE void multiply_bitmaps(const tw_run *run, const operands *in, int form) {
    const bool mirrored = form & TW_FORM_MIRRORED;
    const int64_t first_row = in->first_row + run->first_row, first_col = run->first_col;
    const uint16_t *words = in->indices + run->index_at;
    const real *values = in->values + run->value_at;
    const real *x = in->x;
    real *y = in->y;
    const quad alpha = quad_set(in->alpha);

    for (int units = run->units; units > 0; units--, words += 2) {
        const int64_t row = first_row + (int64_t)(words[0] & 255) * TW_BITMAP_SIDE;
        const int64_t col = first_col + (int64_t)(words[0] >> 8) * TW_BITMAP_SIDE;
        const unsigned bitmap = words[1];
        const quad own = mirrored ? quad_load(x + row, 4) : quad_zero();
        quad terms[TW_BITMAP_SIDE], images[TW_BITMAP_SIDE];

        TW_UNROLL
        for (int j = 0; j < TW_BITMAP_SIDE; j++) {
            const unsigned bits = bitmap >> 4 * j & 15;
            quad v = quad_expand(values, bits);
            values += __builtin_popcount(bits);
            terms[j] = quad_keep(quad_mul(v, quad_set(x[col + j])), bits);
            images[j] = quad_keep(quad_mul(v, own), bits);
        }
        quad sum = quad_add(quad_add(terms[0], terms[1]), quad_add(terms[2], terms[3]));
        quad_store(y + row, quad_fma(alpha, sum, quad_load(y + row, 4)), 4);
        if (mirrored) {
            sum = quad_sums(images[0], images[1], images[2], images[3]);
            quad_store(y + col, quad_fma(alpha, sum, quad_load(y + col, 4)), 4);
        }
    }
}

#define EACH_FORM(apply) apply(multiply_bitmaps, 0) apply(multiply_bitmaps, 1)

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_bitmap_kernels)[] = {EACH_FORM(SPECIALISED)};
