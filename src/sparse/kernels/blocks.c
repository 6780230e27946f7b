/* Dense blocks: a lane for each column. A row of blocks then sums across lanes only once, at its
 * end, and the mirrored product needs no sum across lanes at all. */
#if TW_REAL_BYTES == 4
#define TW_NARROW_VECTORS /* eight lanes hold the widest block */
#endif
#include "simd/quad.h"
#include "sparse/kernels/run.h"

enum { SUM_COUNT = 8 }; /* the height, rounded up to whole quads */

TW_INLINE int at_most_4(int count) { return count < 4 ? count : 4; }

/* Up to four of a block's columns. Rows of three values are loaded as four; the last lane then
 * holds the next row's, and is thrown away. `own` is alpha * x of each row, for the images. */
TW_INLINE void add_columns(const real *values, const real *x, real *y, int count, const quad *own,
                           quad *sums, int form) {
    const int64_t height = tw_block_height(form), width = tw_block_width(form);
    const bool mirrored = form & TW_FORM_MIRRORED;
    const quad picked = quad_load(x, count);
    /* Tall blocks use two chains, to hide the latency of the multiply-adds. */
    quad images = mirrored ? quad_load(y, count) : quad_zero(), others = quad_zero();
    TW_UNROLL
    for (int64_t i = 0; i < height; i++) {
        quad v = quad_load(values + i * width, count == 3 ? 4 : count);
        v = mirrored ? quad_in_register(v) : v;
        sums[i] = quad_fma(v, picked, sums[i]);
        if (height > 3 && i % 2)
            others = i == 1 ? quad_mul(v, own[i]) : quad_fma(v, own[i], others);
        else
            images = quad_fma(v, own[i], images);
    }
    if (mirrored)
        quad_store(y, height > 3 ? quad_add(images, others) : images, count);
}

TW_INLINE void read_block_ahead(const real *values, int form) {
    TW_UNROLL
    for (int64_t i = 0; i < tw_block_height(form) * tw_block_width(form) - 1; i += LINE_LANES)
        read_ahead(values + i);
}

#if VEC_LANES == 8
/* Blocks wider than a quad, with a whole row in a register. Its last lanes hold the next row's
 * values: they meet zeros in x, and their images are thrown away. */
TW_INLINE void sum_wide_blocks(const tw_wide_column *columns, int64_t steps, const real *values,
                               const real *x, real *y, const quad *own, quad *sums, int form) {
    const int height = tw_block_height(form), width = tw_block_width(form);
    const bool mirrored = form & TW_FORM_MIRRORED;
    const tw_wide_column *end = columns + steps;
    vec wide_sums[SUM_COUNT] = {0};
    do {
        const int64_t col = *columns++;
        const vec picked = vec_load_first(x + col, width);
        vec images[2] = {0};
        if (mirrored)
            read_block_ahead(values, form);
        TW_UNROLL
        for (int64_t i = 0; i < height; i++, values += width) {
            const vec v = mirrored ? vec_in_register(vec_load(values)) : vec_load(values);
            wide_sums[i] = vec_fma(v, picked, wide_sums[i]);
            images[i % 2] = i < 2 ? v * own[i][0] : vec_fma(v, vec_set(own[i][0]), images[i % 2]);
        }
        if (mirrored) {
            const vec all = images[0] + images[1];
            quad_store(y + col, quad_load(y + col, 4) + quad_half(all, 0), 4);
            quad_store(y + col + 4, quad_load(y + col + 4, width - 4) + quad_half(all, 1),
                       width - 4);
        }
    } while (columns < end);
    TW_UNROLL
    for (int i = 0; i < SUM_COUNT; i++)
        sums[i] = quad_half(wide_sums[i], 0) + quad_half(wide_sums[i], 1);
}
#endif

TW_INLINE void sum_blocks(const tw_wide_column *columns, int64_t steps, const real *values,
                          const real *x, real *y, const quad *own, quad *sums, int form) {
    const int height = tw_block_height(form), width = tw_block_width(form);
    const bool mirrored = form & TW_FORM_MIRRORED;
#if VEC_LANES == 8
    if (width > 4) {
        sum_wide_blocks(columns, steps, values, x, y, own, sums, form);
        return;
    }
#endif
    const tw_wide_column *end = columns + steps;
    /* Columns past the fourth have sums of their own, where there are registers to spare. */
    quad tail_sums[SUM_COUNT];
    TW_UNROLL
    for (int i = 0; i < SUM_COUNT; i++)
        sums[i] = tail_sums[i] = quad_zero();
    do {
        const int64_t col = *columns++;
        if (mirrored)
            read_block_ahead(values, form);
        add_columns(values, x + col, y + (mirrored ? col : 0), at_most_4(width), own, sums, form);
        if (width > 4)
            add_columns(values + 4, x + col + 4, y + (mirrored ? col + 4 : 0), width - 4, own,
                        mirrored ? sums : tail_sums, form);
        values += (int64_t)height * width;
    } while (columns < end);
    TW_UNROLL
    for (int i = 0; i < height; i++)
        if (width == 3)
            sums[i] = quad_keep(sums[i], 7);
        else if (width > 4 && !mirrored)
            sums[i] = quad_add(sums[i], tail_sums[i]);
}

TW_INLINE void add_totals(real *y, quad alpha, quad totals, int count, bool overwrite) {
    quad_store(y, quad_fma(alpha, totals, overwrite ? quad_zero() : quad_load(y, count)), count);
}

/* Returns false, and leaves y alone, if a sum is NaN. */
TW_INLINE bool add_sums(real *y, quad alpha, const quad *sums, int height, bool overwrite) {
    quad low = quad_sums(sums[0], sums[1], sums[2], sums[3]);
    quad high = quad_sums(sums[4], sums[5], sums[6], sums[7]);
    if (quad_any_nan(height > 4 ? quad_add(low, high) : low))
        return false;
    add_totals(y, alpha, low, at_most_4(height), overwrite);
    if (height > 4)
        add_totals(y + 4, alpha, high, height - 4, overwrite);
    return true;
}

/* Returns false if some are not finite, or very large. */
TW_INLINE bool load_own(const real *x, quad alpha, quad *own, int height) {
    quad some = quad_load(x, at_most_4(height));
    some = height > 4 ? quad_add(some, quad_load(x + 4, height - 4)) : some;
    TW_UNROLL
    for (int i = 0; i < height; i++)
        own[i] = quad_mul(alpha, quad_set(x[i]));
    return !quad_any_nan(quad_mul(quad_mul(alpha, some), quad_zero()));
}

TW_INLINE void multiply_blocks(const tw_run *run, const operands *in, int form) {
    const bool mirrored = form & TW_FORM_MIRRORED, overwrite = !mirrored && in->overwrite;
    const int height = tw_block_height(form);
    const int64_t steps = run->steps, units = run->units;
    const int64_t unit_values = run->repeats ? 0 : steps * height * tw_block_width(form);
    const uint16_t *words = in->indices + run->index_at;
    const real *values = in->values + run->value_at;
    const quad alpha = quad_set(in->alpha);

    for (int64_t unit = 0; unit < units; unit++, words += 1 + 2 * steps, values += unit_values) {
        const int64_t row = in->first_row + words[0];
        quad sums[SUM_COUNT], own[SUM_COUNT];
        TW_UNROLL
        for (int i = 0; i < height; i++)
            own[i] = quad_zero();
        if (mirrored && !load_own(in->x + row, alpha, own, height)) {
            multiply_plainly(run, unit, in, SUMS_AND_IMAGES);
            continue;
        }
        sum_blocks((const tw_wide_column *)(words + 1), steps, values, in->x, in->y, own, sums,
                   form);
        if (!add_sums(in->y + row, alpha, sums, height, overwrite))
            multiply_plainly(run, unit, in, SUMS_ONLY);
    }
}

#define EACH_FORM(apply) FORMS_TO_59(apply, multiply_blocks)

EACH_FORM(SPECIALISE)

run_kernel *const TW_VARIANT(tw_block_kernels)[] = {EACH_FORM(SPECIALISED)};
