/* Dense blocks: a lane for each column. A row of blocks then sums across lanes only once, at its
 * end, and the mirrored product needs no sum across lanes at all. */
#include "simd/quad.h"
#include "sparse/kernels/run.h"

/* Rows of values are loaded whole. Lanes past the width hold the next row and are thrown away. */
TW_INLINE void add_block(const real *values, const real *x, real *y, const quad *own, quad *sums,
                         int form) {
    const int64_t height = tw_block_height(form), width = tw_block_width(form);
    quad picked = quad_load(x, (int)width);
    quad images = quad_zero();
    TW_UNROLL
    for (int64_t i = 0; i < height * width; i += LINE_LANES)
        read_ahead(values + i);
    TW_UNROLL
    for (int64_t i = 0; i < height; i++) {
        quad v = quad_load(values + i * width, width == 2 ? 2 : 4);
        sums[i] = quad_fma(v, quad_drop_holes(v, picked), sums[i]);
        quad mine = quad_drop_holes(v, own[i]);
        images = i == 0 ? quad_mul(v, mine) : quad_fma(v, mine, images);
    }
    if (form & TW_FORM_MIRRORED)
        quad_store(y, quad_add(quad_load(y, (int)width), images), (int)width);
}

TW_INLINE void add_sums(real *y, real alpha, quad *sums, int height, int width) {
    TW_UNROLL
    for (int i = 0; i < height; i++)
        sums[i] = width == 3 ? quad_keep(sums[i], 7) : sums[i];
    TW_UNROLL
    for (int i = 0; i < height; i += 4) {
        const int count = height - i < 4 ? height - i : 4;
        quad totals = quad_sums(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
        quad_store(y + i, quad_fma(quad_set(alpha), totals, quad_load(y + i, count)), count);
    }
}

TW_INLINE void multiply_blocks(const tw_run *run, const operands *in, int form) {
    const bool mirrored = form & TW_FORM_MIRRORED;
    const int height = tw_block_height(form), width = tw_block_width(form);
    const int64_t steps = run->steps, block_values = (int64_t)height * width;
    const int64_t rewind = run->repeats ? steps * block_values : 0;
    const uint16_t *words = in->indices + run->index_at;
    const real *values = in->values + run->value_at;
    const real *x = in->x;
    real *y = in->y;
    const real alpha = in->alpha;

    for (int units = run->units; units > 0; units--, values -= rewind) {
        const int64_t row = in->first_row + *words++;
        const uint16_t *end = words + 2 * steps;
        quad sums[8], own[TW_MAX_BLOCK_HEIGHT];
        TW_UNROLL
        for (int i = 0; i < 8; i++)
            sums[i] = quad_zero();
        TW_UNROLL
        for (int i = 0; i < height; i++)
            own[i] = mirrored ? quad_mul(quad_set(alpha), quad_set(x[row + i])) : quad_zero();
        do {
            const int64_t col = *(const tw_wide_column *)words;
            add_block(values, x + col, y + (mirrored ? col : 0), own, sums, form);
            values += block_values;
            words += 2;
        } while (words < end);
        add_sums(y + row, alpha, sums, height, width);
    }
}

// clang-format off
#define FORMS(apply, a, b, c, d, e, f)                                                             \
    apply(multiply_blocks, a) apply(multiply_blocks, b) apply(multiply_blocks, c)                  \
    apply(multiply_blocks, d) apply(multiply_blocks, e) apply(multiply_blocks, f)
#define EACH_FORM(apply)                                                                           \
    FORMS(apply, 0, 1, 2, 3, 4, 5) FORMS(apply, 6, 7, 8, 9, 10, 11)                                \
    FORMS(apply, 12, 13, 14, 15, 16, 17) FORMS(apply, 18, 19, 20, 21, 22, 23)                      \
    FORMS(apply, 24, 25, 26, 27, 28, 29) FORMS(apply, 30, 31, 32, 33, 34, 35)
// clang-format on

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_block_kernels)[] = {EACH_FORM(SPECIALISED)};
